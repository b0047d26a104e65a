//! Writes the manual's checks and keys from the program's own tables:
//! `cargo run --example reference`.

use counterfoil::app::inspector::keys;
use counterfoil::app::output::explain;
use support::generated;

const NOTICE: &str = "<!-- `cargo run --example reference` writes this page. -->";

const KEYS_NOTICE: &str = "<!-- `cargo run --example reference` writes the rest of this page. -->";

const CHECKS: &str = "\
# Checks

Every check has one of five outcomes. `counterfoil explain CHECK` prints a row of this page.

| Outcome | Meaning |
|---|---|
| `pass` | It ran and holds. |
| `warn` | It holds, and an auditor should know something. |
| `fail` | It ran and does not hold. The receipt is `REJECTED`. |
| `blocked` | It is required and could not run. Unless another check fails, the receipt is \
`UNVERIFIED`. |
| `skipped` | It does not apply, or its optional input was not given. |

Check ids are stable. An id has several rows where formats word its rule differently.
";

const KEYS: &str = "\
## Keys

`?` shows them in the inspector. The mouse selects and scrolls, and a second click opens or folds.

After `y`, press `y` for the selected value, `p` for its pointer, `b` for the signed \
bytes or `r` for the report.
For an unknown layout, `d` copies the drafted recipe.
After `m`, press `o` for ok, `e` for escalate or `u` to unmark.
Copying uses OSC 52, which tmux passes on only with `set-clipboard on`. To select \
text with the mouse, hold Shift.
";

fn files() -> [generated::File; 2] {
    let inspector = include_str!("../docs/inspector.md");
    let (prose, _) = inspector.split_once(KEYS_NOTICE).unwrap_or((inspector, ""));
    let keys = keys::markdown().replace("\n## ", "\n### ");
    let checks = explain::markdown();
    [
        (
            "docs/checks.md".into(),
            format!("{NOTICE}\n\n{CHECKS}{checks}"),
        ),
        (
            "docs/inspector.md".into(),
            format!("{prose}{KEYS_NOTICE}\n\n{KEYS}{keys}"),
        ),
    ]
}

fn main() -> std::io::Result<()> {
    generated::write(files())
}

#[test]
fn the_reference_pages_are_current() {
    generated::assert_current("reference", files());
}
