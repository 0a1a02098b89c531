package pi

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/internal/jsonedit"
	"jevpermit/internal/textfile"
)

// ExcludedIn returns a folder's settings file if that keeps pi from loading the extension, or else "".
func ExcludedIn(cwd string) string {
	file := filepath.Join(cwd, ".pi", "settings.json")
	content, _ := textfile.Read(file, 1<<20)
	var settings struct{ Extensions []string }
	_ = jsonedit.Unmarshal(content, &settings) // pi gets nothing from such a file either
	excludes := func(entry string) bool {
		matched, _ := path.Match(path.Base(strings.TrimLeft(entry, "-!")), "jevpermit-tui.ts")
		return matched && (strings.HasPrefix(entry, "-") || strings.HasPrefix(entry, "!"))
	}
	if slices.ContainsFunc(settings.Extensions, excludes) {
		return file
	}
	return ""
}
