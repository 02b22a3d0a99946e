//! Screens as pixels, in an 8x16 text font: PNG and animated GIF.

use std::{borrow::Cow, time::Duration};

use anyhow::Result;
use dos_shim::Screen;
use dos_shim_mirror::{Ink, PALETTE};

/// Sixteen bytes a glyph. `font/README.md` gives its source and licence.
const FONT: &[u8; 256 * GLYPH_HEIGHT] = include_bytes!("../font/default8x16.bin");
const GLYPH_WIDTH: usize = 8;
const GLYPH_HEIGHT: usize = 16;
const WIDTH: usize = Screen::COLUMNS * GLYPH_WIDTH;
const HEIGHT: usize = Screen::ROWS * GLYPH_HEIGHT;

/// Past the VGA's colours, the palette holds a dim copy of each and then one to mark changes.
const DIM: u8 = 16;
const MARK: u8 = 32;

/// A screen as 640x400 indices into the palette.
pub struct Picture(Vec<u8>);

impl Picture {
    /// The screen with its cursor, and with blinking text showing.
    pub fn of(screen: &Screen) -> Picture {
        let mut picture = Picture(vec![0; WIDTH * HEIGHT]);
        for (index, cell) in screen.cells.as_flattened().iter().enumerate() {
            let (row, column) = (index / Screen::COLUMNS, index % Screen::COLUMNS);
            let ink = Ink::new(cell.attribute, screen.blink);
            let glyph = &FONT[usize::from(cell.character) * GLYPH_HEIGHT..];
            let has_cursor = screen.cursor_visible() && screen.cursor == (row as u8, column as u8);
            picture.paint(row, column, |x, y, pixel| {
                let lit = glyph[y] & 0x80 >> x != 0 || has_cursor && is_cursor_line(screen, y);
                *pixel = if lit { ink.foreground } else { ink.background };
            });
        }
        picture
    }

    /// Dims the picture but for the `changed` cells, and draws a line around those.
    pub fn highlight(mut self, changed: &[(usize, usize)]) -> Picture {
        let cells =
            (0..Screen::ROWS).flat_map(|row| (0..Screen::COLUMNS).map(move |column| (row, column)));
        for (row, column) in cells.filter(|cell| !changed.contains(cell)) {
            self.paint(row, column, |_, _, pixel| *pixel += DIM);
        }
        let bright: Vec<bool> = self.0.iter().map(|&pixel| pixel < DIM).collect();
        for (index, pixel) in self.0.iter_mut().enumerate() {
            let (x, y) = (index % WIDTH, index / WIDTH);
            let near = |at: usize, size: usize| at.saturating_sub(2)..(at + 3).min(size);
            let mut around =
                near(y, HEIGHT).flat_map(|y| near(x, WIDTH).map(move |x| y * WIDTH + x));
            if !bright[index] && around.any(|other| bright[other]) {
                *pixel = MARK;
            }
        }
        self
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, WIDTH as u32, HEIGHT as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette());
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.0)?;
        writer.finish()?;
        Ok(file)
    }

    /// The bytes of a GIF file that shows each screen for its time, over and over.
    pub fn gif(frames: &[(Screen, Duration)]) -> Result<Vec<u8>> {
        let mut encoder =
            gif::Encoder::new(Vec::new(), WIDTH as u16, HEIGHT as u16, PALETTE.as_flattened())?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let mut shown = vec![u8::MAX; WIDTH * HEIGHT];
        for (screen, time) in frames {
            // A frame holds only the band of lines that changed.
            let Picture(pixels) = Picture::of(screen);
            let changed = |y: &usize| pixels[y * WIDTH..][..WIDTH] != shown[y * WIDTH..][..WIDTH];
            let top = (0..HEIGHT).find(changed).unwrap_or(0);
            let height = (0..HEIGHT).rfind(changed).unwrap_or(0) + 1 - top;
            encoder.write_frame(&gif::Frame {
                // In hundredths of a second. Browsers stretch anything under two.
                delay: (time.as_millis() / 10).clamp(2, u16::MAX.into()) as u16,
                top: top as u16,
                width: WIDTH as u16,
                height: height as u16,
                buffer: Cow::Borrowed(&pixels[top * WIDTH..][..height * WIDTH]),
                ..gif::Frame::default()
            })?;
            shown = pixels;
        }
        Ok(encoder.into_inner()?)
    }

    fn paint(&mut self, row: usize, column: usize, mut brush: impl FnMut(usize, usize, &mut u8)) {
        for y in 0..GLYPH_HEIGHT {
            let line = &mut self.0[(row * GLYPH_HEIGHT + y) * WIDTH + column * GLYPH_WIDTH..];
            (0..GLYPH_WIDTH).for_each(|x| brush(x, y, &mut line[x]));
        }
    }
}

/// A VGA BIOS takes a shape within eight lines as the CGA's, and stretches it to sixteen.
fn is_cursor_line(screen: &Screen, y: usize) -> bool {
    let (first, last) =
        (usize::from(screen.cursor_shape.0 & 0x1F), usize::from(screen.cursor_shape.1 & 0x1F));
    match (first, last) {
        (6, 7) => (13..=14).contains(&y),
        (_, ..8) => (first..=last).contains(&(y / 2)),
        _ => (first..=last).contains(&y),
    }
}

fn palette() -> Vec<u8> {
    let bright = PALETTE.as_flattened().iter().copied();
    let dim = bright.clone().map(|channel| channel / 3);
    bright.chain(dim).chain([0xFF, 0x20, 0x60]).collect()
}

#[cfg(test)]
mod tests {
    use dos_shim::Cell;

    use super::*;

    fn screen(row: usize, character: u8) -> Screen {
        let mut screen = Screen::default();
        screen.cells[row][1] = Cell { character, attribute: 0x16 };
        screen
    }

    #[test]
    fn a_png_holds_the_glyph_in_its_colours_and_the_cursor() {
        const LEFT_HALF_BLOCK: u8 = 0xDD;
        let file = Picture::of(&screen(1, LEFT_HALF_BLOCK)).png().unwrap();
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut rgb = vec![0; 640 * 400 * 3];
        decoder.read_info().unwrap().next_frame(&mut rgb).unwrap();
        let at = |x: usize, y: usize| &rgb[(y * 640 + x) * 3..][..3];
        assert_eq!([at(11, 16), at(12, 31)], [[0xAA, 0x55, 0], [0, 0, 0xAA]]);
        assert_eq!([at(0, 12), at(0, 13)], [[0; 3], [0xAA; 3]]);
    }

    #[test]
    fn the_bands_of_a_gif_add_up_to_each_screen() {
        let second = Duration::from_secs(1);
        let frames = [(screen(3, b'a'), second), (screen(9, b'b'), second * 2)];
        let file = Picture::gif(&frames).unwrap();
        let mut decoder = gif::Decoder::new(&file[..]).unwrap();
        let mut canvas = vec![0; WIDTH * HEIGHT];
        for (screen, time) in &frames {
            let frame = decoder.read_next_frame().unwrap().unwrap();
            canvas[usize::from(frame.top) * WIDTH..][..frame.buffer.len()]
                .copy_from_slice(&frame.buffer);
            assert!(canvas == Picture::of(screen).0);
            assert_eq!(Duration::from_millis(u64::from(frame.delay) * 10), *time);
        }
    }
}
