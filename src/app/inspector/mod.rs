use super::{present::theme::Theme, run::Exit, session::*};
pub struct Subject;
impl Subject {
    pub fn demo() -> anyhow::Result<Self> {
        todo!()
    }
    pub fn new(_: Session, _: Options) -> anyhow::Result<Self> {
        todo!()
    }
}
pub fn show(_: Subject, _: Theme) -> anyhow::Result<Exit> {
    todo!()
}
