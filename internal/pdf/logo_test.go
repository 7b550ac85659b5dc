package pdf

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/unavez/unavez/internal/fault"
)

var red, blue = color.RGBA{192, 0, 0, 255}, color.RGBA{0, 0, 192, 255}

// flag paints an area red on the left and blue on the right, as the files in testdata are.
func flag(picture draw.Image, area image.Rectangle) draw.Image {
	draw.Draw(picture, area, image.NewUniform(blue), image.Point{}, draw.Src)
	area.Max.X -= area.Dx() / 2
	draw.Draw(picture, area, image.NewUniform(red), image.Point{}, draw.Src)
	return picture
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func asPNG(picture image.Image) []byte {
	var file bytes.Buffer
	return must(&file, png.Encode(&file, picture)).Bytes()
}

func asJPEG(picture image.Image) []byte {
	var file bytes.Buffer
	return must(&file, jpeg.Encode(&file, picture, nil)).Bytes()
}

func prepared(t *testing.T, upload []byte) image.Image {
	t.Helper()
	logo, err := PrepareLogo(upload)
	if err != nil {
		t.Fatal(err)
	}
	return must(jpeg.Decode(bytes.NewReader(logo)))
}

func near(got, want color.Color) bool {
	a, b := color.RGBAModel.Convert(got).(color.RGBA), color.RGBAModel.Convert(want).(color.RGBA)
	within := func(x, y uint8) bool { return max(x, y)-min(x, y) < 24 }
	return within(a.R, b.R) && within(a.G, b.G) && within(a.B, b.B)
}

func TestLogosAsPeopleHaveThemComeOutAlike(t *testing.T) {
	area, padded := image.Rect(0, 0, 64, 32), image.Rect(-50, -70, 100, 100)
	onWhite := image.NewRGBA(padded)
	draw.Draw(onWhite, padded, image.White, image.Point{}, draw.Src)
	for name, upload := range map[string][]byte{
		"PNG":                 asPNG(flag(image.NewRGBA(area), area)),
		"16-bit PNG":          asPNG(flag(image.NewNRGBA64(padded), area)),
		"palette PNG":         asPNG(flag(image.NewPaletted(padded, color.Palette{color.Transparent, red, blue}), area)),
		"transparent margins": asPNG(flag(image.NewNRGBA(padded), area)),
		"white margins":       asPNG(flag(onWhite, area)),
		"interlaced PNG":      must(os.ReadFile("testdata/logos/interlaced.png")),
		"JPEG":                asJPEG(flag(image.NewRGBA(area), area)),
		"CMYK JPEG":           must(os.ReadFile("testdata/logos/cmyk.jpg")),
		"progressive JPEG":    must(os.ReadFile("testdata/logos/progressive.jpg")),
	} {
		t.Run(name, func(t *testing.T) {
			logo := prepared(t, upload)
			if logo.Bounds() != area || !near(logo.At(8, 16), red) || !near(logo.At(56, 16), blue) {
				t.Errorf("got %v, from %v to %v", logo.Bounds(), logo.At(8, 16), logo.At(56, 16))
			}
		})
	}
}

func TestTransparencyBecomesWhite(t *testing.T) {
	area := image.Rect(0, 0, 64, 64)
	picture := flag(image.NewNRGBA(area), area)
	draw.Draw(picture, area.Inset(16), image.Transparent, image.Point{}, draw.Src)
	if got := prepared(t, asPNG(picture)).At(32, 32); !near(got, color.White) {
		t.Errorf("the hole is %v", got)
	}
}

func TestLargeLogosShrinkInProportion(t *testing.T) {
	for from, to := range map[image.Point]image.Point{{900, 150}: {600, 100}, {100, 720}: {50, 360}, {MaxLogoSide, 1}: {600, 1}} {
		if got := prepared(t, asPNG(image.NewGray(image.Rectangle{Max: from}))).Bounds().Size(); got != to {
			t.Errorf("%v became %v, want %v", from, got, to)
		}
	}
}

func TestPhotosStandUpright(t *testing.T) {
	area := image.Rect(0, 0, 64, 32)
	picture := flag(image.NewRGBA(area), area)
	draw.Draw(picture, image.Rect(0, 16, 32, 32), image.NewUniform(blue), image.Point{}, draw.Src)
	stored := asJPEG(picture)
	// Where the stored top left corner, the only red one, belongs under each value of the tag.
	for tag, corner := range map[uint16]image.Point{1: {4, 4}, 2: {60, 4}, 3: {60, 28}, 4: {4, 28}, 5: {4, 4}, 6: {28, 4}, 7: {28, 60}, 8: {4, 60}} {
		for mark, order := range map[string]binary.AppendByteOrder{"II": binary.LittleEndian, "MM": binary.BigEndian} {
			exif := order.AppendUint32(order.AppendUint16([]byte("\xff\xe1\x00\x22Exif\x00\x00"+mark), 42), 8)
			exif = order.AppendUint16(order.AppendUint16(order.AppendUint16(exif, 1), 0x0112), 3)
			exif = append(order.AppendUint16(order.AppendUint32(exif, 1), tag), 0, 0, 0, 0, 0, 0)
			logo := prepared(t, slices.Concat(stored[:2], exif, stored[2:]))
			if tall := logo.Bounds().Dy() == 64; tall != (tag >= 5) || !near(logo.At(corner.X, corner.Y), red) {
				t.Errorf("orientation %d in %s: %v with %v at %v", tag, mark, logo.Bounds(), logo.At(corner.X, corner.Y), corner)
			}
			for end := range exif {
				if got := orientationOf(exif[:end]); end < len(exif)-4 && got != (orientation{}) {
					t.Errorf("Exif cut at %d gave %v", end, got)
				}
			}
		}
	}
}

// headerOnly is the start of a PNG of any size, which cannot be decoded.
func headerOnly(width, height uint32) []byte {
	file := asPNG(image.NewGray(image.Rect(0, 0, 1, 1)))[:33]
	binary.BigEndian.PutUint32(file[16:], width)
	binary.BigEndian.PutUint32(file[20:], height)
	binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
	return file
}

func TestUnfitLogosAreRefusedByName(t *testing.T) {
	area := image.Rect(0, 0, 64, 32)
	good := asPNG(flag(image.NewRGBA(area), area))
	var animation bytes.Buffer
	must(0, gif.Encode(&animation, flag(image.NewRGBA(area), area), nil))
	for name, c := range map[string]struct {
		upload []byte
		says   string
	}{
		"empty":           {nil, "PNG or JPEG"},
		"SVG":             {[]byte("<svg/>"), "PNG or JPEG"},
		"GIF":             {animation.Bytes(), "PNG or JPEG"},
		"cut short":       {good[:len(good)-30], "damaged"},
		"too many bytes":  {append(good, make([]byte, MaxLogoBytes)...), "5 MiB"},
		"too many pixels": {headerOnly(4097, 4096), "4097 × 4096"},
		"too long":        {headerOnly(MaxLogoSide+1, 1), "10000 pixels a side"},
		"blank":           {asPNG(image.NewNRGBA(area)), "white or transparent"},
	} {
		if _, err := PrepareLogo(c.upload); !fault.Is(err, fault.ValidationFailed) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want a refusal that says %q", name, err, c.says)
		}
	}
}
