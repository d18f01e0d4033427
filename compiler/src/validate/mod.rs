//! Checks that hold for every editor. The passes take only what has been through them.

mod level;
mod needs;
mod project;

pub(crate) use level::{ValidLevel, in_reach, validate_level};
pub(crate) use needs::{Drawn, Needs, NullFields};
pub(crate) use project::{Targets, check_definitions, check_ids, check_links};
