//! Reading LDtk projects.

pub mod corpus;
mod diagnostics;
mod pitfalls;
mod tolerated;
mod versions;
