//! What the commands print. Each of these only renders reports.

pub(super) mod audit;
pub mod explain;
pub(super) mod json;
mod page;
pub(super) mod text;

use page::Page;
