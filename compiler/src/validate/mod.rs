//! Checks that hold for every editor. The passes take only what has been through them.

mod ids;
mod level;
mod needs;
mod project;

pub(crate) use ids::{Renames, Targets, find_targets, find_twins};
pub(crate) use level::{ValidLevel, in_reach, validate_level};
pub(crate) use needs::{Drawn, Needs, NullFields};
pub(crate) use project::{check_definitions, check_links};
