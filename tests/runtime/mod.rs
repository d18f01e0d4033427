//! What the runtime promises, whichever editor made the pack.

mod allocation;
mod damage;
mod format;
mod lookups;
mod reload;
mod scene;
mod version_2;
