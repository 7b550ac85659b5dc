package web

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"

	"github.com/unavez/unavez/internal/fault"
)

//go:embed assets
var assetFiles embed.FS

// assetPath changes with the file's content, so that browsers may keep it for good.
func assetPath(name string) (string, error) {
	content, err := assetFiles.ReadFile("assets/" + name)
	return fmt.Sprintf("/assets/%s?%.6x", name, sha256.Sum256(content)), err
}

func sendAsset(v *visit) error {
	name := "assets/" + v.request.PathValue("name")
	if _, err := fs.Stat(assetFiles, name); err != nil {
		return fault.Missing("file")
	}
	v.response.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	http.ServeFileFS(v.response, v.request, assetFiles, name)
	return nil
}
