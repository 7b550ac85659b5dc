package pdf

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/math/f64"
)

// orientation says how to stand a photo upright: phones store the sensor's rows
// and note the turn in Exif. The axes swap first, then the result is mirrored.
type orientation struct{ swap, mirrorX, mirrorY bool }

// exifOrientations is keyed by the value of Exif's Orientation tag.
var exifOrientations = map[uint16]orientation{
	2: {mirrorX: true},
	3: {mirrorX: true, mirrorY: true},
	4: {mirrorY: true},
	5: {swap: true},
	6: {swap: true, mirrorX: true},
	7: {swap: true, mirrorX: true, mirrorY: true},
	8: {swap: true, mirrorY: true},
}

// orientationOf reads a JPEG's Exif; without a readable tag the picture stays as stored.
func orientationOf(file []byte) orientation {
	const orientationTag, entrySize = 0x0112, 12
	_, tiff, _ := bytes.Cut(file, []byte("Exif\x00\x00"))
	if len(tiff) < 8 {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(int64(order.Uint32(tiff[4:])), int64(len(tiff)-2)):]
	entries := directory[2:]
	for count := order.Uint16(directory); count > 0 && len(entries) >= entrySize; count-- {
		if order.Uint16(entries) == orientationTag {
			return exifOrientations[order.Uint16(entries[8:])]
		}
		entries = entries[entrySize:]
	}
	return orientation{}
}

// size returns a stored size as it is when upright.
func (o orientation) size(stored image.Point) image.Point {
	if o.swap {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// matrix maps a part of the stored picture onto an upright one of a size.
func (o orientation) matrix(part image.Rectangle, size image.Point) f64.Aff3 {
	// Each row gives one upright coordinate from the stored x and y, running from 0 to 1.
	across := [3]float64{1 / float64(part.Dx()), 0, -float64(part.Min.X) / float64(part.Dx())}
	down := [3]float64{0, 1 / float64(part.Dy()), -float64(part.Min.Y) / float64(part.Dy())}
	if o.swap {
		across, down = down, across
	}
	if o.mirrorX {
		across = [3]float64{-across[0], -across[1], 1 - across[2]}
	}
	if o.mirrorY {
		down = [3]float64{-down[0], -down[1], 1 - down[2]}
	}
	width, height := float64(size.X), float64(size.Y)
	return f64.Aff3{
		across[0] * width, across[1] * width, across[2] * width,
		down[0] * height, down[1] * height, down[2] * height,
	}
}
