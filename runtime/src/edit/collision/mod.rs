//! The collision of an edited level.
//!
//! An edit merges nothing itself. It only drops the shapes that it makes wrong, and those are
//! merged again when they are next needed.
//!
//! Queries read buckets of about eight cells by eight, and each bucket is merged on its own. Groups
//! are merged from the whole layer. Both use the compiler's own code, and depend only on what the
//! cells hold now. A layer whose saved shapes are out of date is called live.

mod buckets;
mod changes;
mod recipe;
mod shelf;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

pub(crate) use buckets::Queries;
pub use changes::{CollisionChange, GroupKey};
pub(crate) use shelf::Merged;

use crate::format::{StoredGroup, row};
use crate::level::Scope;
use crate::merge::geometry::{self, Bounds};
use crate::merge::{self, GroupRim};
use crate::{Cell, Layer, Level, Rect, Vec2};
use buckets::Buckets;
use changes::ChangeLog;
use recipe::Recipe;

/// Set in the number of a live layer's group. The lower bits hold the layer's row and the group's
/// place.
const LIVE: u32 = 1 << 31;
/// How far from its border a level's shapes can matter to the next level.
const BORDER: f32 = 64.0;
const FEW_CELLS: usize = 64;

/// In every method, `saved` is the level without its edits, and `now` is the level with them.
#[derive(Clone, Default)]
pub(crate) struct EditedCollision {
    /// By the layer's row, for those that have been touched.
    layers: Vec<Option<EditedLayer>>,
    /// Absent while no layer is live.
    buckets: Option<Buckets>,
    /// The numbers of the groups that have any shape.
    groups: OnceLock<Vec<u32>>,
    changes: ChangeLog,
}

#[derive(Clone)]
struct EditedLayer {
    recipe: Arc<Recipe>,
    is_edited: bool,
    /// The neighbours whose rims are not as they were saved.
    met: Vec<(Bounds, Vec<GroupRim>)>,
    merged: Arc<OnceLock<Merged>>,
}

impl EditedLayer {
    /// Whether its saved shapes are out of date.
    fn is_live(&self) -> bool {
        self.is_edited || !self.met.is_empty()
    }

    fn rims(&self) -> Vec<&GroupRim> {
        let is_current =
            |saved: &&GroupRim| self.met.iter().all(|(level, _)| *level != saved.rim.level);
        self.recipe
            .rims
            .iter()
            .filter(is_current)
            .chain(self.met.iter().flat_map(|met| &met.1))
            .collect()
    }

    fn merged(&self, now: Scope) -> &Merged {
        self.merged.get_or_init(|| self.recipe.merge_whole(now, &self.rims()))
    }
}

/// What the overlay tells it.
impl EditedCollision {
    /// Each cell comes with its old value and its new one.
    pub(crate) fn values_changed(&mut self, saved: Layer, cells: &[(Cell, [u32; 2])]) {
        let Some(recipe) = self.recipe_if(saved, cells, |recipe| recipe.surface.has_grid) else {
            return;
        };
        for_each_area(saved, cells, |values, area| {
            self.cells_changed(saved, &recipe, recipe.groups_between(values), area);
        });
    }

    /// Each cell comes with the number of a tile that has come to it or left it.
    pub(crate) fn tiles_changed(&mut self, saved: Layer, cells: &[(Cell, u32)]) {
        let Some(recipe) = self.recipe_if(saved, cells, |recipe| recipe.heeds_tiles) else {
            return;
        };
        for_each_area(saved, cells, |number, area| {
            let groups = recipe.groups_of_tile(saved.scope, number);
            self.cells_changed(saved, &recipe, groups, grown(area, recipe.overhang));
        });
    }

    /// A layer of a blank level has no saved shapes, though even its empty cells may have a role.
    pub(crate) fn layer_is_new(&mut self, saved: Layer) {
        self.update(saved, Rect::default(), |layer| layer.is_edited = true);
    }

    /// A layer's cells are as they were saved. Each has been reported already.
    pub(crate) fn layer_restored(&mut self, saved: Layer) {
        if self.live(saved.row()).is_some() {
            self.update(saved, Rect::default(), |layer| layer.is_edited = false);
        }
    }

    /// Joins the level with a neighbour as that is now.
    pub(crate) fn meet(&mut self, saved: Scope, neighbour: &Level) {
        let (own, theirs) = (saved.level.stored, merge::to_bounds(neighbour.rect()));
        let mut known = saved.level.collision.context.neighbours.iter();
        if (own.world, own.depth) != (neighbour.world(), neighbour.depth())
            || !known.any(|&rect| merge::to_bounds(rect) == theirs)
        {
            return;
        }
        for layer in saved.all_layers() {
            let Some(own) = self.layer_mut(layer) else { continue };
            let recipe = own.recipe.clone();
            let of_neighbour = |rim: &&GroupRim| rim.rim.level == theirs;
            let as_saved = || recipe.rims.iter().filter(of_neighbour);
            let fresh = edited_rims(neighbour.scope(), layer.stored.definition);
            let fresh =
                fresh.filter(|fresh| !recipe.differences(as_saved(), fresh.iter()).is_empty());
            let before = own.rims().into_iter().filter(of_neighbour);
            let differences = match &fresh {
                Some(fresh) => recipe.differences(before, fresh.iter()),
                None => recipe.differences(before, as_saved()),
            };
            let Some(area) = differences.iter().map(|own| grown(own.1, BORDER)).reduce(Rect::union)
            else {
                continue;
            };
            for group in recipe.with_platforms(differences.iter().filter_map(|own| own.0).collect())
            {
                self.changes.add(CollisionChange {
                    group: recipe.keys[group],
                    area,
                    is_at_border: false,
                });
            }
            self.update(layer, area, |layer| {
                layer.met.retain(|(level, _)| *level != theirs);
                layer.met.extend(fresh.map(|fresh| (theirs, fresh)));
            });
        }
    }

    pub(crate) fn take_changes(&mut self) -> Vec<CollisionChange> {
        self.changes.take()
    }

    fn cells_changed(&mut self, saved: Layer, recipe: &Recipe, groups: Vec<usize>, mut area: Rect) {
        if groups.is_empty() {
            return;
        }
        let level = saved.scope.level;
        let inside = grown(Rect::at(Vec2::ZERO, level.stored.rect.size()), -BORDER);
        let is_inside = inside.contains(area.min()) && inside.contains(area.max());
        let is_at_border = !is_inside && !level.collision.context.neighbours.is_empty();
        for group in recipe.with_platforms(groups) {
            self.changes.add(CollisionChange { group: recipe.keys[group], area, is_at_border });
        }
        // The top of a platform that lies just under the area may be in the next bucket.
        area.height += if recipe.has_platforms { 1.0 } else { 0.0 };
        self.update(saved, area, |layer| layer.is_edited = true);
    }

    /// Changes a layer, and forgets all that was made from what it had in `area`.
    fn update(&mut self, saved: Layer, area: Rect, change: impl FnOnce(&mut EditedLayer)) {
        let Some(layer) = self.layer_mut(saved) else { return };
        let was_live = layer.is_live();
        change(layer);
        match Arc::get_mut(&mut layer.merged) {
            Some(merged) => drop(merged.take()),
            None => layer.merged = Arc::default(),
        }
        let is_live = layer.is_live();
        self.groups.take();
        match &mut self.buckets {
            Some(buckets) if was_live == is_live => buckets.forget(area),
            _ => {
                let recipes = || self.live_layers().map(|layer| &layer.recipe);
                let groups = recipes()
                    .flat_map(|own| (0..own.groups.len()).map(|place| own.group_number(place)));
                let size = saved.scope.level.stored.rect.size();
                let buckets = recipes()
                    .next()
                    .map(|first| Buckets::new(size, &first.surface.lattice, groups));
                self.buckets = buckets;
            }
        }
    }

    fn recipe_if<T>(
        &mut self,
        saved: Layer,
        cells: &[T],
        heeds: impl Fn(&Recipe) -> bool,
    ) -> Option<Arc<Recipe>> {
        cells.first()?;
        Some(&self.layer_mut(saved)?.recipe).filter(|recipe| heeds(recipe)).cloned()
    }

    /// `None` if no rule says what the layer's cells become.
    fn layer_mut(&mut self, saved: Layer) -> Option<&mut EditedLayer> {
        let number = saved.row() as usize;
        if self.layers.get(number).is_none_or(Option::is_none) {
            let recipe = Arc::new(Recipe::new(saved)?);
            self.layers.resize(self.layers.len().max(number + 1), None);
            self.layers[number] = Some(EditedLayer {
                recipe,
                is_edited: false,
                met: Vec::new(),
                merged: Arc::default(),
            });
        }
        self.layers[number].as_mut()
    }
}

/// What the views read.
impl EditedCollision {
    /// `None` while all the saved shapes hold.
    #[inline]
    pub(crate) fn queries<'a>(&'a self, now: Scope<'a>) -> Option<Queries<'a>> {
        Some(Queries { buckets: self.buckets.as_ref()?, edited: self, now })
    }

    /// The numbers of the level's groups, or `None` while those are the saved ones.
    pub(crate) fn groups(&self, now: Scope) -> Option<&[u32]> {
        self.buckets.as_ref()?;
        Some(self.groups.get_or_init(|| {
            let saved = now.level.collision.level_groups.iter().zip(0..);
            let saved = saved
                .filter(|(group, _)| self.live(group.layer).is_none())
                .map(|(group, number)| (group.layer, number));
            let live = self.live_layers().flat_map(|layer| {
                layer
                    .merged(now)
                    .order
                    .iter()
                    .map(|&place| (layer.recipe.site.layer, layer.recipe.group_number(place)))
            });
            let mut all: Vec<_> = saved.chain(live).collect();
            all.sort_by_key(|&(layer, _)| layer);
            all.into_iter().map(|(_, number)| number).collect()
        }))
    }

    /// The group of a live layer that has this number.
    #[inline]
    pub(crate) fn group(&self, number: u32) -> Option<&StoredGroup> {
        let layer = row(&self.layers, number.checked_sub(LIVE)? >> 16)?.as_ref()?;
        row(&layer.recipe.groups, number & 0xffff)
    }

    pub(crate) fn name_of(&self, group: &StoredGroup) -> Option<&str> {
        let (layer, place) = self.place_of(group)?;
        Some(layer.recipe.roles[place].group_name())
    }

    /// The merged layer of a live group, and the group's place in it.
    pub(crate) fn contents_of(&self, group: &StoredGroup, now: Scope) -> Option<(&Merged, usize)> {
        self.place_of(group).map(|(layer, place)| (layer.merged(now), place))
    }

    fn place_of(&self, group: &StoredGroup) -> Option<(&EditedLayer, usize)> {
        let layer = self.live(group.layer)?;
        Some((layer, layer.recipe.groups.element_offset(group)?))
    }

    fn live(&self, layer: u32) -> Option<&EditedLayer> {
        row(&self.layers, layer)?.as_ref().filter(|layer| layer.is_live())
    }

    fn live_layers(&self) -> impl Iterator<Item = &EditedLayer> {
        self.layers.iter().flatten().filter(|layer| layer.is_live())
    }
}

/// Visits the areas that some changed cells cover. A few cells get a box each. Many cells get one
/// box for each kind of change.
fn for_each_area<T: Copy + Ord>(layer: Layer, cells: &[(Cell, T)], mut visit: impl FnMut(T, Rect)) {
    let rect_of = |(cell, _): &(Cell, T)| layer.lattice().cell_rect(*cell);
    if cells.len() <= FEW_CELLS {
        return cells.iter().for_each(|own| visit(own.1, rect_of(own)));
    }
    let mut areas = BTreeMap::new();
    for run in cells.chunk_by(|a, b| a.1 == b.1) {
        let area = run.iter().map(rect_of).fold(rect_of(&run[0]), Rect::union);
        areas
            .entry(run[0].1)
            .and_modify(|known: &mut Rect| *known = known.union(area))
            .or_insert(area);
    }
    areas.into_iter().for_each(|(what, area)| visit(what, area));
}

/// The rims of all a level's layers of one definition, if any of those has been edited.
fn edited_rims(now: Scope, definition: u32) -> Option<Vec<GroupRim>> {
    let edited = now.edited_collision()?;
    let layers = now.all_layers().filter(|layer| layer.stored.definition == definition);
    layers.clone().find(|layer| edited.live(layer.row()).is_some_and(|own| own.is_edited))?;
    let rims_of = |layer: Layer| match edited.live(layer.row()) {
        Some(live) => Some(live.merged(now).rims.clone()),
        None => Some(Recipe::new(layer)?.merge_whole(now, &[]).rims),
    };
    Some(layers.filter_map(rims_of).flatten().collect())
}

fn grown(rect: Rect, by: f32) -> Rect {
    Rect::at(rect.min() - Vec2::ONE * by, rect.size() + Vec2::ONE * (2.0 * by))
}

/// The part of one box that lies in another, if that has any area.
fn overlap([min, max]: Bounds, [low, high]: Bounds) -> Option<Bounds> {
    let both =
        [[0, 1].map(|axis| min[axis].max(low[axis])), [0, 1].map(|axis| max[axis].min(high[axis]))];
    geometry::between(both[0], both[1]).iter().all(|&side| side > 0).then_some(both)
}
