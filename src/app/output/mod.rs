//! What the commands print. Each of these only renders reports.

pub mod audit;
pub mod explain;
pub mod json;
mod page;
pub mod text;

pub use page::Page;
