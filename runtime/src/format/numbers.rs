//! Lists of whole numbers that take one, two or four bytes each.

/// Reading always takes four bytes, so this many must follow the last number of a narrow list.
pub const NUMBER_PADDING: usize = 3;

/// The bytes that each number of a list takes, if none is above `greatest`.
pub fn number_width(greatest: u32) -> usize {
    match greatest {
        0 => 0,
        1..=0xff => 1,
        0x100..=0xffff => 2,
        _ => 4,
    }
}

/// Little-endian numbers of one width. It does not know where its list ends.
#[derive(Clone, Copy, Default)]
pub(crate) struct Numbers<'a> {
    bytes: &'a [u8],
    width: u32,
    mask: u32,
}

impl<'a> Numbers<'a> {
    /// `width` is 0, 1, 2 or 4.
    #[inline]
    pub(crate) fn new(bytes: &'a [u8], width: usize) -> Self {
        Self { bytes, width: width as u32, mask: ((1_u64 << (8 * width)) - 1) as u32 }
    }

    pub(crate) fn of_words(words: &'a [u32]) -> Self {
        Self::new(super::bytes_of(words), 4)
    }

    /// Takes a list of `len` numbers from the front of `bytes`.
    pub(crate) fn take(bytes: &mut &'a [u8], len: usize, greatest: u32) -> Option<Self> {
        let numbers = Self::new(bytes, number_width(greatest));
        *bytes = bytes.get(len.checked_mul(numbers.width as usize)?..)?;
        Some(numbers)
    }

    #[inline]
    pub(crate) fn get(self, index: u32) -> Option<u32> {
        let start = (index as usize).wrapping_mul(self.width as usize);
        let word = self.bytes.get(start..start.wrapping_add(4))?;
        Some(u32::from_le_bytes(word.try_into().ok()?) & self.mask)
    }

    /// Whether the first `len` numbers are there, never fall, and end at `most` or under it.
    pub(crate) fn rise_to(self, len: u32, most: u32) -> bool {
        fn rise<const WIDTH: usize, N: Ord>(bytes: &[u8], read: impl Fn([u8; WIDTH]) -> N) -> bool {
            let numbers = bytes.as_chunks().0;
            // With no early exit, the loop vectorises.
            let pairs = numbers.iter().zip(numbers.get(1..).unwrap_or(&[]));
            pairs.fold(true, |rises, (&low, &high)| rises & (read(low) <= read(high)))
        }
        let last = len.checked_sub(1).and_then(|last| self.get(last));
        last.is_some_and(|last| last <= most) && {
            let bytes = self.bytes.get(..len as usize * self.width as usize).unwrap_or(&[]);
            match self.width {
                1 => rise(bytes, u8::from_le_bytes),
                2 => rise(bytes, u16::from_le_bytes),
                _ => rise(bytes, u32::from_le_bytes),
            }
        }
    }
}
