package e2e

import (
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// framesOf returns what a GIF shows at each frame.
func framesOf(t *testing.T, path string) (frames []*image.RGBA) {
	file, err := os.Open(path)
	Must(t, err)
	defer file.Close()
	film, err := gif.DecodeAll(file)
	Must(t, err)
	shown := image.NewRGBA(film.Image[0].Bounds())
	for _, frame := range film.Image {
		draw.Draw(shown, shown.Bounds(), frame, image.Point{}, draw.Over)
		frames = append(frames, &image.RGBA{Pix: slices.Clone(shown.Pix), Stride: shown.Stride, Rect: shown.Rect})
	}
	return frames
}

func holds(frame *image.RGBA, want color.RGBA) bool {
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) < 16 }
	for pixel := range slices.Chunk(frame.Pix, 4) {
		if near(pixel[0], want.R) && near(pixel[1], want.G) && near(pixel[2], want.B) {
			return true
		}
	}
	return false
}

func TestRecordFilmsEachChange(t *testing.T) {
	red, green, blue, marks := color.RGBA{R: 255}, color.RGBA{G: 255}, color.RGBA{B: 255}, color.RGBA{R: 255, G: 176, B: 32}
	a := Open(t, `<input name="password" value="██████ 1" style="color: red; font-size: 40px"><p><button onclick="document.body.style.background = 'lime'">Go</button>`)
	a.Try("record", Cmd("stop")).Fails("state_mismatch")
	path := filepath.Join(t.TempDir(), "proof.gif")
	a.Do("record", Cmd("start"), Args{"path": path})
	a.Snapshot()
	a.Click("button")
	a.Go(a.Page("/next", `<body style="background: blue">`))
	a.Do("record", Cmd("stop")).Is("path", path).Is("complete", nil)

	var story []string
	for _, frame := range framesOf(t, path) {
		for name, shows := range map[string]bool{
			"secret": holds(frame, red), "green": holds(frame, green), "blue": holds(frame, blue),
			"aim": holds(frame, marks) && !holds(frame, blue), "start": !holds(frame, marks) && !holds(frame, green) && !holds(frame, blue),
		} {
			if shows {
				story = append(story, name)
			}
		}
	}
	if story = slices.Compact(story); !slices.Equal(story, []string{"start", "aim", "green", "blue"}) {
		t.Errorf("the film shows %v", story)
	}
}
