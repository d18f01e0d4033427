//! Walks XML element by element, without building a tree.

use std::fmt::Display;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde::de::DeserializeOwned;

use super::attributes;
use crate::diagnostic::{Diagnostic, Place};
use crate::{files, limits};

/// What the root element of a file holds.
pub(crate) trait FromXml: Sized {
    const ROOT: &'static str;

    fn from_xml(element: &mut Element) -> Result<Self, Diagnostic>;
}

pub(super) fn parse<T: FromXml>(text: &str, place: &Place) -> Result<T, Diagnostic> {
    let mut cursor = Cursor { reader: Reader::from_str(text), text, place };
    cursor.reader.config_mut().expand_empty_elements = true;
    let mut root = loop {
        if let (offset, Event::Start(start)) = cursor.next()? {
            break Element { cursor: &mut cursor, start, offset, depth: 1, is_open: true };
        }
    };
    if root.name() != T::ROOT {
        return Err(root.error(format_args!(
            "the file holds a <{}>, not a <{}>",
            root.name(),
            T::ROOT
        )));
    }
    T::from_xml(&mut root)
}

/// The outer errors only say what kind of error is inside them.
fn invalid(error: &(dyn std::error::Error + 'static)) -> String {
    error.source().map_or_else(|| format!("invalid XML: {error}"), invalid)
}

struct Cursor<'a> {
    reader: Reader<&'a [u8]>,
    text: &'a str,
    place: &'a Place,
}

impl<'a> Cursor<'a> {
    /// The next event and where it starts. The root is still open, so the text may not end.
    fn next(&mut self) -> Result<(usize, Event<'a>), Diagnostic> {
        let offset = self.reader.buffer_position() as usize;
        match self.reader.read_event() {
            Ok(Event::Eof) => Err(self.error(offset, true, "")),
            Ok(event) => Ok((offset, event)),
            Err(error) => Err(self.malformed(&error)),
        }
    }

    fn malformed(&self, error: &Error) -> Diagnostic {
        let is_at_end = self.reader.buffer_position() as usize >= self.text.len();
        let ended_early = match error {
            Error::IllFormed(IllFormedError::MissingEndTag(_)) => true,
            Error::Syntax(_) => is_at_end,
            _ => false,
        };
        let offset = self.reader.error_position() as usize;
        self.error(offset, ended_early, invalid(error))
    }

    fn error(&self, offset: usize, ended_early: bool, message: impl Display) -> Diagnostic {
        let at = self.place.offset(self.text, offset);
        files::syntax_error(self.text, self.place, &at, ended_early, message)
    }
}

pub(crate) struct Element<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    start: BytesStart<'a>,
    offset: usize,
    depth: u64,
    /// Whether its content is still to be read.
    is_open: bool,
}

impl Element<'_, '_> {
    pub(super) fn name(&self) -> &str {
        self.start.name().0
    }

    pub(super) fn error(&self, message: impl Display) -> Diagnostic {
        self.cursor.error(self.offset, false, message)
    }

    /// A struct whose fields are the attributes of the same names.
    pub(super) fn attributes<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        let mut malformed = None;
        let mut all = self.start.attributes();
        // The check takes quadratic time, and serde refuses a known key that comes twice.
        all.with_checks(false);
        let pairs = all.map_while(|attribute| {
            let pair = attribute.map_err(Error::from).and_then(|attribute| {
                Ok((attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0)?))
            });
            pair.map_err(|error| malformed = Some(error)).ok()
        });
        let filled = attributes::fill(pairs);
        match malformed {
            Some(error) => Err(self.error(invalid(&error))),
            None => {
                filled.map_err(|error| self.error(format_args!("in <{}>, {error}", self.name())))
            }
        }
    }

    /// Calls `visit` with each child, and skips whatever that leaves unread.
    pub(super) fn children(
        &mut self,
        visit: impl FnMut(&mut Element) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.read(None, visit)
    }

    /// The same, and returns the text between the children, with line ends as `\n`.
    pub(super) fn text_and_children(
        &mut self,
        visit: impl FnMut(&mut Element) -> Result<(), Diagnostic>,
    ) -> Result<String, Diagnostic> {
        let mut text = String::new();
        self.read(Some(&mut text), visit)?;
        Ok(text)
    }

    pub(super) fn text(&mut self) -> Result<String, Diagnostic> {
        self.text_and_children(|_| Ok(()))
    }

    fn read(
        &mut self,
        mut text: Option<&mut String>,
        mut visit: impl FnMut(&mut Element) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        if !limits::NESTING.allows(self.depth) {
            return Err(self.error(limits::NESTING.excess(self.depth)));
        }
        while self.is_open {
            match (self.cursor.next()?, &mut text) {
                ((offset, Event::Start(start)), _) => {
                    let (cursor, depth) = (&mut *self.cursor, self.depth + 1);
                    let mut child = Element { cursor, start, offset, depth, is_open: true };
                    // The reader takes a merge conflict marker for the start of a tag.
                    if child.name().starts_with('<') {
                        return Err(child.error("invalid XML: a tag starts with `<<`"));
                    }
                    visit(&mut child)?;
                    child.skip()?;
                }
                ((_, Event::End(_)), _) => self.is_open = false,
                ((_, Event::Text(part)), Some(text)) => text.push_str(&part.xml10_content()),
                ((_, Event::CData(part)), Some(text)) => text.push_str(&part.xml10_content()),
                ((offset, Event::GeneralRef(name)), Some(text)) => {
                    let unknown = |error| self.cursor.error(offset, false, invalid(&error));
                    text.push_str(&unescape(&format!("&{};", &*name)).map_err(unknown)?);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn skip(self) -> Result<(), Diagnostic> {
        if self.is_open {
            let skipped = self.cursor.reader.read_to_end(self.start.name());
            skipped.map_err(|error| self.cursor.malformed(&error))?;
        }
        Ok(())
    }
}
