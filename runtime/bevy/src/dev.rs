//! Compiles an editor's project as it is loaded, and loads it again when it is saved.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use bevy::asset::AssetPath;
use bevy::asset::io::AssetSourceId;
use bevy::asset::io::file::FileAssetReader;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;
use levelpack_compiler::Compiler;

use crate::LevelPack;

const POLL_INTERVAL: Duration = Duration::from_millis(200);
/// How far a file's time may lag behind the clock.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// A file's time and size, or `None` if it is absent or must be read again in any case.
type Stamp = Option<(SystemTime, u64)>;

/// The files behind each loaded pack. They are polled, because the asset server's watcher forgets
/// the inputs of a load that failed and does not see files that have yet to appear.
#[derive(Resource, Clone)]
pub(crate) struct Projects {
    asset_folder: PathBuf,
    watched: Arc<Mutex<HashMap<AssetPath<'static>, Watched>>>,
}

#[derive(Default)]
struct Watched {
    inputs: HashMap<PathBuf, Stamp>,
    last_good: Option<LevelPack>,
}

impl Projects {
    pub(crate) fn install(app: &mut App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let folder = plugins.first().map_or("assets", |plugin| &plugin.file_path);
        let asset_folder = FileAssetReader::get_base_path().join(folder);
        let projects = Self { asset_folder, watched: default() };
        app.insert_resource(projects.clone())
            .add_systems(First, reload_saved.run_if(on_real_timer(POLL_INTERVAL)));
        projects
    }

    /// Watches an asset's files from now on. Gives its pack if it is a project, and `None` if it is
    /// a pack already.
    pub(crate) fn follow(&self, asset: &AssetPath<'static>) -> Option<Result<LevelPack>> {
        let is_pack = asset.get_extension() == Some(crate::asset::EXTENSION);
        if *asset.source() != AssetSourceId::Default {
            return (!is_pack).then(|| Err("a project must be in the asset folder".into()));
        }
        let file = self.asset_folder.join(asset.path());
        if is_pack {
            let inputs = [(file.clone(), stamp(&file))].into();
            self.watched().insert(asset.clone(), Watched { inputs, last_good: None });
            return None;
        }
        // Taken out, so that no save starts another build that could overtake this one.
        let mut watched = self.watched().remove(asset).unwrap_or_default();
        let pack = watched.build(&file, &self.asset_folder);
        self.watched().insert(asset.clone(), watched);
        Some(pack)
    }

    fn watched(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, Watched>> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watched {
    fn build(&mut self, file: &Path, assets: &Path) -> Result<LevelPack> {
        let started = SystemTime::now() - CLOCK_SLACK;
        let report = Compiler::new(file).check();
        let building = started..=SystemTime::now();
        // A save during the build may have come too late for it. Known inputs keep their stamps
        // from before, and a new one that was saved meanwhile gets none.
        let settled = |path: &PathBuf| match self.inputs.get(path) {
            Some(&before) => before,
            None => stamp(path).filter(|(saved, _)| !building.contains(saved)),
        };
        self.inputs = report.inputs().iter().map(|path| (path.clone(), settled(path))).collect();

        match (report.into_result(), &self.last_good) {
            (Ok(report), _) => {
                report.diagnostics().iter().for_each(|warning| warn!("{warning}"));
                let [compiled] = report.packs() else {
                    let count = report.packs().len();
                    return Err(
                        format!("the folder holds {count} projects; load one of them").into()
                    );
                };
                let source = AssetPath::from(compiled.source().strip_prefix(assets)?.to_owned());
                let pack =
                    LevelPack::in_folder(compiled.open()?, source.parent().unwrap_or_default());
                Ok(self.last_good.insert(pack?).clone())
            }
            // Not an error to Bevy, which would mark the asset as failed under a running game.
            (Err(error), Some(last_good)) => {
                error!("the last good pack is kept: {error}");
                Ok(last_good.clone())
            }
            (Err(error), None) => Err(error.into()),
        }
    }

    fn notice_saves(&mut self) -> bool {
        self.inputs.iter_mut().fold(false, |has_changed, (path, seen)| {
            let now = stamp(path);
            (std::mem::replace(seen, now) != now) | has_changed
        })
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

fn reload_saved(projects: Res<Projects>, server: Res<AssetServer>) {
    let mut saved = Vec::new();
    projects.watched().retain(|asset, watched| {
        let is_in_use = server.get_path_id(asset).is_some();
        saved.extend((is_in_use && watched.notice_saves()).then(|| asset.clone()));
        is_in_use
    });
    saved.into_iter().for_each(|asset| server.reload(asset));
}
