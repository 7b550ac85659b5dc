package pdf

import (
	"bytes"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"sync"

	"golang.org/x/image/draw"

	"github.com/unavez/unavez/internal/fault"
)

// The limits of an uploaded logo. A phone's 12-megapixel photo is within them.
const (
	MaxLogoBytes  = 5 << 20
	MaxLogoPixels = 4096 * 4096
	MaxLogoSide   = 10_000
)

// LogoType is the media type of what PrepareLogo returns.
const LogoType = "image/jpeg"

// A prepared logo is no larger than this, which prints at over 300 dots an inch.
const logoWidth, logoHeight = 600, 360

// preparing lets one upload at a time hold its decoded pixels in memory.
var preparing sync.Mutex

// PrepareLogo turns an uploaded PNG or JPEG into a small upright JPEG on white,
// without blank margins. Its refusals are validation errors at /logo.
func PrepareLogo(upload []byte) ([]byte, error) {
	if err := checkLogo(upload); err != nil {
		return nil, err
	}
	preparing.Lock()
	defer preparing.Unlock()
	picture, _, err := image.Decode(bytes.NewReader(upload))
	if err != nil {
		return nil, unreadableLogo(err)
	}
	drawn := inkBounds(picture)
	if drawn.Empty() {
		return nil, fault.Invalidf("/logo", fault.Invalid, "The logo is all white or transparent and would not show on paper; use its version for light backgrounds.")
	}
	var out bytes.Buffer
	err = jpeg.Encode(&out, reduce(picture, drawn, orientationOf(upload)), &jpeg.Options{Quality: 90})
	return out.Bytes(), err
}

// checkLogo applies the limits, reading only the file's header.
func checkLogo(upload []byte) error {
	if len(upload) > MaxLogoBytes {
		return fault.Invalidf("/logo", fault.OutOfRange, "The logo is larger than %d MiB; save a smaller copy.", MaxLogoBytes>>20)
	}
	// Other packages may have taught image more formats.
	header, format, err := image.DecodeConfig(bytes.NewReader(upload))
	switch {
	case format != "png" && format != "jpeg":
		return fault.Invalidf("/logo", fault.Invalid, "The logo must be a PNG or JPEG file.")
	case err != nil:
		return unreadableLogo(err)
	case max(header.Width, header.Height) > MaxLogoSide || header.Width*header.Height > MaxLogoPixels:
		return fault.Invalidf("/logo", fault.OutOfRange, "The logo is %d × %d pixels; save a copy of at most %d megapixels and %d pixels a side.",
			header.Width, header.Height, MaxLogoPixels>>20, MaxLogoSide)
	}
	return nil
}

func unreadableLogo(cause error) error {
	problem := "is damaged or incomplete"
	if errors.As(cause, new(png.UnsupportedError)) || errors.As(cause, new(jpeg.UnsupportedError)) {
		problem = "uses a rare variant of its format"
	}
	return fault.Invalidf("/logo", fault.Invalid, "The logo %s (%v); save it again as a PNG.", problem, cause)
}

// inkBounds returns the part of the picture that would show on white paper.
func inkBounds(picture image.Image) image.Rectangle {
	const nearlyWhite = 0x0A00 // allows for JPEG's noise
	// Every image of the standard decoders has this method, which does not allocate.
	pixels, all := picture.(image.RGBA64Image), picture.Bounds()
	inked := func(x, y int) bool {
		c := pixels.RGBA64At(x, y)
		return c.A > min(c.R, c.G, c.B) && c.A-min(c.R, c.G, c.B) > nearlyWhite
	}
	var bounds image.Rectangle
	for y := all.Min.Y; y < all.Max.Y; y++ {
		first, last := all.Min.X, all.Max.X-1
		for first <= last && !inked(first, y) {
			first++
		}
		for last > first && !inked(last, y) {
			last--
		}
		if first <= last {
			bounds = bounds.Union(image.Rect(first, y, last+1, y+1))
		}
	}
	return bounds
}

// reduce draws a part of the picture upright on white, at no more than the logo's size.
func reduce(picture image.Image, part image.Rectangle, o orientation) image.Image {
	size := o.size(part.Size())
	scale := min(1, logoWidth/float64(size.X), logoHeight/float64(size.Y))
	size = image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
	small := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Transform(small, o.matrix(part, size), picture, part, draw.Over, nil)
	return small
}

// shape is a prepared logo's width over its height, or 0 for no logo.
type shape float64

func logoShape(logo []byte) (shape, error) {
	if len(logo) == 0 {
		return 0, nil
	}
	header, err := jpeg.DecodeConfig(bytes.NewReader(logo))
	return shape(header.Width) / shape(header.Height), err
}

// within returns the logo's largest size in a box.
func (s shape) within(maxWidth, maxHeight float64) (width, height float64) {
	width = min(maxWidth, maxHeight*float64(s))
	return width, width / float64(s)
}
