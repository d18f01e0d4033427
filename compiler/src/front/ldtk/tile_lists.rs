//! Reads the lists of tiles, which are most of an LDtk file, several times as fast as serde does.
//!
//! The lists are cut out of the text, and serde reads what is left. A list that is not just as the
//! editor writes it stays in. After any error serde reads the whole text, so that it can say where.

use serde::de::DeserializeOwned;

use super::json::{Layer, Level, Project, Tile};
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
struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// A list that is not empty.
    fn tiles(&mut self) -> Option<Vec<Tile>> {
        let mut tiles = Vec::new();
        self.list(b'[', b']', |scanner| scanner.tile().map(|tile| tiles.push(tile)))?;
        Some(tiles)
    }

    #[inline]
    fn tile(&mut self) -> Option<Tile> {
        let (mut px, mut src, mut f, mut t, mut a) = (None, [0; 2], 0, None, 1.0);
        let mut seen = 0_u32;
        self.list(b'{', b'}', |scanner| {
            scanner.expect(b'"')?;
            let (key, rest) = match scanner.0 {
                [key, b'"', b':', rest @ ..] if !matches!(key, b'p' | b's') => (*key, rest),
                [key @ b'p', b'x', b'"', b':', rest @ ..]
                | [key @ b's', b'r', b'c', b'"', b':', rest @ ..] => (*key, rest),
                _ => return None,
            };
            let bit = 1 << (key % 32);
            (scanner.0, seen) = (rest, (seen & bit == 0).then_some(seen | bit)?);
            match key {
                b'p' => px = Some(scanner.pair()?.map(|at| at as f32)),
                b's' => src = scanner.pair()?,
                b'f' => f = scanner.integer()?.try_into().ok()?,
                b't' => t = Some(scanner.integer()?),
                b'a' => a = scanner.fraction()?,
                b'd' => scanner.list(b'[', b']', |scanner| scanner.integer().map(drop))?,
                _ => return None,
            }
            Some(())
        })?;
        Some(Tile { px: px?, src, f, t, a })
    }

    #[inline(always)]
    fn list(
        &mut self,
        open: u8,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.expect(open)?;
        loop {
            item(self)?;
            match self.next()? {
                b',' => {}
                other => return (other == close).then_some(()),
            }
        }
    }

    #[inline(always)]
    fn pair(&mut self) -> Option<[i32; 2]> {
        let x = self.expect(b'[').and_then(|()| self.integer())?;
        let y = self.expect(b',').and_then(|()| self.integer())?;
        self.expect(b']').map(|()| [x, y])
    }

    #[inline(always)]
    fn integer(&mut self) -> Option<i32> {
        let (sign, first) = match self.next()? {
            b'-' => (-1, *self.0.split_off_first()?),
            first => (1, first),
        };
        let mut number = i32::from(first.is_ascii_digit().then(|| first - b'0')?);
        // JSON allows no digit after a leading zero.
        while let [digit @ b'0'..=b'9', rest @ ..] = self.0
            && (1..100_000_000).contains(&number)
        {
            (number, self.0) = (number * 10 + i32::from(digit - b'0'), rest);
        }
        // To serde, -0 is a float.
        (sign > 0 || number > 0).then_some(sign * number)
    }

    #[inline(always)]
    fn fraction(&mut self) -> Option<f32> {
        let (start, whole) = (self.0, self.integer()?);
        let [b'.', b'0'..=b'9', rest @ ..] = self.0 else { return Some(whole as f32) };
        self.0 = &rest[rest.iter().take_while(|digit| digit.is_ascii_digit()).count()..];
        str::from_utf8(start[..start.len() - self.0.len()].trim_ascii_start()).ok()?.parse().ok()
    }

    #[inline(always)]
    fn expect(&mut self, wanted: u8) -> Option<()> {
        (self.next()? == wanted).then_some(())
    }

    /// The next byte that is not white space.
    #[inline(always)]
    fn next(&mut self) -> Option<u8> {
        loop {
            let &byte = self.0.split_off_first()?;
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return Some(byte);
            }
        }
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
