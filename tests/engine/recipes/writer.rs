//! Writes JSON as other programs do. It shares no code with the engine.

use serde_json::Value;

/// The order of members in a file. It is by their names read backwards, so it is not sorted.
const FILE: [&str; 2] = ["unsorted_members", "python_numbers"];

pub fn as_file(value: &Value) -> String {
    write(value, &FILE)
}

/// `style` has the ids of a recipe.
pub fn write(value: &Value, style: &[&str]) -> String {
    write_at(value, style, 0)
}

fn write_at(value: &Value, style: &[&str], depth: usize) -> String {
    let has = |id| style.contains(&id);
    let inner = |value| write_at(value, style, depth + 1);
    let (open, children, close): (_, Vec<_>, _) = match value {
        Value::String(text) => return string(text, style),
        Value::Number(_) if !has("python_numbers") => {
            return value.to_string().trim_end_matches(".0").to_owned();
        }
        Value::Array(elements) => ('[', elements.iter().map(inner).collect(), ']'),
        Value::Object(object) => {
            let mut members: Vec<_> = object.iter().collect();
            members.retain(|(_, value)| !(has("nulls_dropped") && value.is_null()));
            if has("unsorted_members") {
                members.sort_by_key(|(name, _)| name.chars().rev().collect::<String>());
            }
            let is_spaced = has("spaced_json") || has("indented_json");
            let colon = if is_spaced { ": " } else { ":" };
            let member = |(name, value): (&String, _)| string(name, style) + colon + &inner(value);
            ('{', members.into_iter().map(member).collect(), '}')
        }
        _ => return value.to_string(),
    };
    if has("indented_json") && !children.is_empty() {
        let indent = format!("\n{}", "  ".repeat(depth));
        let children = children.join(&format!(",{indent}  "));
        return format!("{open}{indent}  {children}{indent}{close}");
    }
    let comma = if has("spaced_json") { ", " } else { "," };
    format!("{open}{}{close}", children.join(comma))
}

fn string(text: &str, style: &[&str]) -> String {
    let has = |id| style.contains(&id);
    let mut written = String::new();
    for character in text.chars() {
        let is_escaped = (has("ascii_escapes") && !character.is_ascii())
            || (has("html_escapes") && "<>&".contains(character))
            || (has("gson_escapes") && "<>&='".contains(character))
            || (has("dotnet_escapes") && (!character.is_ascii() || "<>&+'\"`".contains(character)));
        if !is_escaped {
            if character == '"' || (character == '/' && has("slash_escapes")) {
                written.push('\\');
            }
            written.push(character);
            continue;
        }
        for unit in character.encode_utf16(&mut [0; 2]) {
            written += &if has("dotnet_escapes") {
                format!("\\u{unit:04X}")
            } else {
                format!("\\u{unit:04x}")
            };
        }
    }
    format!("\"{written}\"")
}
