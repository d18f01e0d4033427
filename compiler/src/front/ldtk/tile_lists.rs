//! Reads the lists of tiles, which are most of an LDtk file, several times as fast as serde does.
//!
//! The lists are cut out of the text, and serde reads what is left. A list that is not just as the
//! editor writes it stays in. After any error serde reads the whole text, so that it can say where.

use serde::de::DeserializeOwned;

use super::json::{Layer, Level, Project, Tile, WrittenTile};
use crate::diagnostic::{Diagnostic, Place};
use crate::files;

/// How the keys of both kinds of list end.
const KEY_END: &str = "Tiles\":";
const KEY_STARTS: [&str; 2] = ["\"autoLayer", "\"grid"];
/// A cut list leaves its number behind, under its own key with this ending.
const CUT_KEY_END: &str = "TilesCut\":";

pub(super) trait HasLayers: DeserializeOwned {
    fn layers(&mut self) -> impl Iterator<Item = &mut Layer>;
}

impl HasLayers for Level {
    fn layers(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.layer_instances.iter_mut().flatten()
    }
}

impl HasLayers for Project {
    fn layers(&mut self) -> impl Iterator<Item = &mut Layer> {
        let of_worlds = self.worlds.iter_mut().flat_map(|world| &mut world.levels);
        self.levels.iter_mut().flatten().chain(of_worlds).flat_map(Level::layers)
    }
}

pub(super) fn parse<T: HasLayers>(text: &str, place: &Place) -> Result<T, Diagnostic> {
    let parsed = cut(text).and_then(|(rest, mut lists)| {
        let mut parsed: T = serde_json::from_str(&rest).ok()?;
        for layer in parsed.layers() {
            for (number, tiles) in [
                (layer.auto_layer_tiles_cut, &mut layer.auto_layer_tiles),
                (layer.grid_tiles_cut, &mut layer.grid_tiles),
            ] {
                if let Some(number) = number {
                    *tiles = std::mem::take(lists.get_mut(number)?);
                }
            }
        }
        // A list that is left over belongs to something that is not a layer.
        lists.iter().all(Vec::is_empty).then_some(parsed)
    });
    parsed.map_or_else(|| files::parse_json(text, place), Ok)
}

/// The text without its lists, and those. `None` if it has none.
fn cut(text: &str) -> Option<(String, Vec<Vec<Tile>>)> {
    let (mut rest, mut lists, mut copied, mut at) = (String::new(), Vec::new(), 0, 0);
    while let Some(found) = memchr::memmem::find(&text.as_bytes()[at..], KEY_END.as_bytes()) {
        let before = &text[..at + found];
        at += found + KEY_END.len();
        let is_key = |start| before.strip_suffix(start).is_some_and(|lead| !lead.ends_with('\\'));
        let mut scanner = Scanner(&text.as_bytes()[at..]);
        if let Some(list) = KEY_STARTS.into_iter().any(is_key).then(|| scanner.tiles()).flatten() {
            rest.extend([&before[copied..], CUT_KEY_END, &lists.len().to_string()]);
            lists.push(list);
            at = text.len() - scanner.0.len();
            copied = at;
        }
    }
    (!lists.is_empty()).then(|| (rest + &text[copied..], lists))
}

/// The text that is left. Each method gives `None` at anything unusual.
///
/// A build script runs this unoptimised, where even `?` is a call. So the work that is done for each
/// byte is written with patterns.
struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// A list that is not empty.
    fn tiles(&mut self) -> Option<Vec<Tile>> {
        let mut tiles = Vec::new();
        self.list(b'[', b']', |scanner| scanner.tile().map(|tile| tiles.push(tile)))?;
        // All the lists of a file are held at once.
        tiles.shrink_to_fit();
        Some(tiles)
    }

    #[inline]
    fn tile(&mut self) -> Option<Tile> {
        let (mut px, mut src, mut f, mut t, mut a) = (None, [0; 2], 0, None, 1.0);
        let mut seen = 0_u32;
        self.list(b'{', b'}', |scanner| {
            let Some(b'"') = scanner.next() else { return None };
            let (key, rest) = match scanner.0 {
                [key, b'"', b':', rest @ ..] if !matches!(key, b'p' | b's') => (*key, rest),
                [key @ b'p', b'x', b'"', b':', rest @ ..]
                | [key @ b's', b'r', b'c', b'"', b':', rest @ ..] => (*key, rest),
                _ => return None,
            };
            let bit = 1 << (key % 32);
            if seen & bit != 0 {
                return None;
            }
            (scanner.0, seen) = (rest, seen | bit);
            match key {
                b'p' => px = Some(scanner.pair()?),
                b's' => src = scanner.pair()?,
                b'f' => f = scanner.integer()?.try_into().ok()?,
                b't' => t = Some(scanner.integer()?),
                b'a' => a = scanner.fraction()?,
                b'd' => scanner.list(b'[', b']', |scanner| scanner.integer().map(drop))?,
                _ => return None,
            }
            Some(())
        })?;
        let [x, y] = px?;
        Some(Tile::from(WrittenTile { px: [x as f32, y as f32], src, f, t, a }))
    }

    #[inline(always)]
    fn list(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        if !self.takes(open) {
            return None;
        }
        while let Some(()) = item(self) {
            match self.next() {
                Some(b',') => {}
                Some(other) if other == close => return Some(()),
                _ => break,
            }
        }
        None
    }

    #[inline(always)]
    fn pair(&mut self) -> Option<[i32; 2]> {
        if self.takes(b'[')
            && let Some(x) = self.integer()
            && self.takes(b',')
            && let Some(y) = self.integer()
            && self.takes(b']')
        {
            return Some([x, y]);
        }
        None
    }

    #[inline(always)]
    fn integer(&mut self) -> Option<i32> {
        let (sign, first, mut text) = match (self.next(), self.0) {
            (Some(first @ b'0'..=b'9'), rest) => (1, first, rest),
            // To serde, -0 is a float.
            (Some(b'-'), &[first @ b'1'..=b'9', ref rest @ ..]) => (-1, first, rest),
            _ => return None,
        };
        let mut number = (first - b'0') as i32;
        // JSON allows no digit after a leading zero.
        while let (1..100_000_000, &[digit @ b'0'..=b'9', ref rest @ ..]) = (number, text) {
            (number, text) = (number * 10 + (digit - b'0') as i32, rest);
        }
        self.0 = text;
        Some(sign * number)
    }

    #[inline(always)]
    fn fraction(&mut self) -> Option<f32> {
        let (start, whole) = (self.0, self.integer()?);
        let [b'.', b'0'..=b'9', rest @ ..] = self.0 else { return Some(whole as f32) };
        self.0 = &rest[rest.iter().take_while(|digit| digit.is_ascii_digit()).count()..];
        str::from_utf8(start[..start.len() - self.0.len()].trim_ascii_start()).ok()?.parse().ok()
    }

    #[inline(always)]
    fn takes(&mut self, wanted: u8) -> bool {
        matches!(self.next(), Some(byte) if byte == wanted)
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        while let &[byte, ref rest @ ..] = self.0 {
            self.0 = rest;
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return Some(byte);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::{HasLayers, Level, Place, cut, files, parse};

    const LEVEL: &str = r#"{"identifier": "\"gridTiles\":[]", "uid": 1, "pxWid": 8, "pxHei": 8, "layerInstances": [{
        "__identifier": "a", "layerDefUid": 1, "__cWid": 1, "__cHei": 1, "__gridSize": 8,
        "autoLayerTiles": [
            { "px": [-16,320], "src": [0,48], "f": 3, "t": 207, "d": [5,12], "a": 0.25 },
            { "px": [0,0], "src": [8,8], "f": 0, "d": [1] }
        ],
        "gridTiles":[{"a":1,"px":[123456789,2],"t":-1}], "entityInstances": []}]}"#;

    #[test]
    fn whatever_one_byte_is_changed_to_the_result_is_that_of_serde() {
        assert_eq!(cut(LEVEL).unwrap().1.concat().len(), 3);
        let tiles = |mut level: Level| {
            let layers =
                level.layers().map(|own| [own.auto_layer_tiles.clone(), own.grid_tiles.clone()]);
            layers.collect::<Vec<_>>()
        };
        let place = Place::default();
        for at in 0..LEVEL.len() {
            for new in ["", "0", "99", "-", ".", "e", ",", " ", "\x0c", "\"", "\\", "]", "}", "é"]
            {
                let text = [&LEVEL[..at], new, &LEVEL[at + 1..]].concat();
                let expected = files::parse_json(&text, &place).map(tiles);
                assert_eq!(parse(&text, &place).map(tiles), expected, "{text}");
            }
        }
    }
}
