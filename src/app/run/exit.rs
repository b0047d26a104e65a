use std::process::ExitCode;

use crate::app::input::{FileReport, NoticeKind};
use crate::{Replay, Status};

/// An exit status, from best to worst. The worst that occurs in a run is the run's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Verified,
    Unverified,
    Rejected,
    /// The tool could not do its job.
    Failed,
}

impl Exit {
    pub fn code(self) -> u8 {
        match self {
            Self::Verified => 0,
            Self::Unverified => 3,
            Self::Rejected => 1,
            Self::Failed => 2,
        }
    }

    pub fn of_notice(notice: &NoticeKind) -> Self {
        match notice {
            NoticeKind::Material | NoticeKind::NoReceipt => Self::Verified,
            NoticeKind::Empty | NoticeKind::LateMaterial | NoticeKind::NotRead(_) => {
                Self::Unverified
            }
            NoticeKind::Unreadable(_) => Self::Failed,
        }
    }

    pub fn of_files(files: &[FileReport]) -> Self {
        let notices = files.iter().filter_map(|file| file.notice.as_ref());
        notices.map(Self::of_notice).fold(Self::Verified, Self::max)
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Verified => Self::Verified,
            Status::Unverified => Self::Unverified,
            Status::Rejected => Self::Rejected,
        }
    }
}

impl From<Replay> for Exit {
    fn from(replay: Replay) -> Self {
        match replay {
            Replay::Reproduced => Self::Verified,
            Replay::Incomplete => Self::Unverified,
            Replay::Diverged => Self::Rejected,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}
