//! Every path that the model holds.

use super::{Art, Definitions, Field, ImageSource, Level, Value};
use crate::files::SourcePath;

impl Level {
    pub(crate) fn for_each_path(&mut self, visit: &mut impl FnMut(&mut SourcePath)) {
        in_fields(&mut self.head.fields, visit);
        self.background.iter_mut().for_each(|picture| in_image(&mut picture.image, visit));
        for layer in &mut self.layers {
            in_fields(&mut layer.fields, visit);
            layer.picture.iter_mut().for_each(|picture| in_image(&mut picture.image, visit));
            for entity in &mut layer.entities {
                in_fields(entity.fields_with(|value| matches!(value, Value::File(_))), visit);
                if let Some(Art::Image(image)) = &mut entity.art {
                    in_image(image, visit);
                }
            }
        }
    }
}

impl Definitions {
    pub(crate) fn for_each_path(&mut self, visit: &mut impl FnMut(&mut SourcePath)) {
        for tileset in &mut self.tilesets {
            in_fields(&mut tileset.fields, visit);
            tileset.images_mut().for_each(|image| in_image(image, visit));
            tileset.tiles.values_mut().for_each(|tile| in_fields(&mut tile.fields, visit));
        }
        self.entities.iter_mut().filter_map(|entity| entity.component.as_mut()).for_each(visit);
    }
}

pub(crate) fn in_fields(fields: &mut [Field], visit: &mut impl FnMut(&mut SourcePath)) {
    fields.iter_mut().for_each(|field| in_value(&mut field.value, visit));
}

fn in_value(value: &mut Value, visit: &mut impl FnMut(&mut SourcePath)) {
    match value {
        Value::File(path) => visit(path),
        Value::Array(values) => values.iter_mut().for_each(|value| in_value(value, visit)),
        Value::Struct(fields) => in_fields(fields, visit),
        _ => {}
    }
}

fn in_image(image: &mut ImageSource, visit: &mut impl FnMut(&mut SourcePath)) {
    if let ImageSource::File { path, .. } = image {
        visit(path);
    }
}
