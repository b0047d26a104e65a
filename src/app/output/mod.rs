//! What the commands print. Each of these only renders reports.

pub mod audit;
pub mod explain;
pub(super) mod json;
mod page;
pub(super) mod text;
mod totals;

use page::Page;
