package hook

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/config/rebuilt"
)

// maxSearched bounds the search for a file that Gemini CLI would find by its name alone.
const maxSearched = 50_000

// spellings lists each file that a host may take a path for, since hosts rewrite paths after the hook has seen them.
func (e event) spellings(written string) []string {
	names := []string{written, strings.TrimSpace(written)}
	if e.host == "gemini" {
		names = append(names, strings.TrimPrefix(names[1], "@"), strings.TrimPrefix(names[1], "file://"))
		for _, name := range slices.Clone(names) {
			if decoded, err := url.PathUnescape(name); err == nil {
				names = append(names, decoded)
			}
		}
	}
	var files []string
	for _, name := range names {
		file := name
		if file != "" && !filepath.IsAbs(file) && !strings.HasPrefix(file, "~") {
			file = e.Cwd + "/" + file
		}
		files = append(files, file)
		// Where .. follows a link, hosts differ on which folder they take.
		if i := strings.LastIndex(file, "/../"); i >= 0 {
			byName, _ := filepath.EvalSymlinks(filepath.Clean(file[:i+3]))
			if onDisk, err := filepath.EvalSymlinks(file[:i+3]); err == nil && onDisk != byName {
				files = append(files, onDisk+file[i+3:])
			}
		}
	}
	if _, err := os.Lstat(files[0]); err != nil && e.Tool == "replace" && !filepath.IsAbs(written) {
		files = append(files, filesEndingIn(e.Cwd, filepath.Clean(written))...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

func filesEndingIn(top, name string) (found []string) {
	searched := 0
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		searched++
		switch {
		case searched > maxSearched || len(found) > 8:
			return fs.SkipAll
		case err == nil && entry.IsDir() && rebuilt.CertainFolder(entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, "/"+name):
			found = append(found, path)
		}
		return nil
	})
	return found
}
