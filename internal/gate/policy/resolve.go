package policy

import (
	"io/fs"
	"path"
	"strings"

	"jevpermit/internal/gate/shell"
)

const (
	maxLinks = 40
	maxPath  = 4096
)

// Resolve follows the links of an absolute path, dangling ones too, and takes what does not exist by name.
// It returns "" for a path that leads nowhere, or that means something else in each process.
func (p *Policy) Resolve(file string) string { return p.resolveFrom("/", file) }

// resolveFrom starts at a folder that is already resolved.
func (p *Policy) resolveFrom(resolved, rest string) string {
	if len(rest) > maxPath {
		return ""
	}
	missing := 0 // names at the end of resolved that are not on the disk
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		switch {
		case name == "" || name == ".":
			continue
		case perProcess(resolved):
			return ""
		case name == "..":
			resolved, missing = path.Dir(resolved), max(0, missing-1)
			continue
		}
		parent := resolved
		resolved = strings.TrimSuffix(resolved, "/") + "/" + name
		if missing > 0 || under(resolved, "/proc") || resolved == "/dev/fd" || perProcess(resolved) {
			missing++
			continue
		}
		if info, err := p.disk.Lstat(resolved); err != nil {
			missing++
		} else if info.Mode()&fs.ModeSymlink != 0 {
			target, err := p.disk.Readlink(resolved)
			links++
			if err != nil || links > maxLinks {
				return ""
			}
			resolved, rest = parent, target+"/"+rest
			if path.IsAbs(target) {
				resolved = "/"
			}
		}
	}
	if under(resolved, "/proc") && perProcess(resolved) {
		return ""
	}
	return resolved
}

// perProcess reports whether a path is a link that each process follows to its own place.
func perProcess(file string) bool {
	if rest, ok := strings.CutPrefix(file, "/proc/"); ok {
		_, last, deep := strings.Cut(rest, "/")
		last = path.Base(last)
		return deep && (last == "cwd" || last == "root" || last == "fd" || last == "map_files")
	}
	return strings.HasPrefix(file, "/dev/std") || strings.HasPrefix(file, "/dev/fd/")
}

// under reports whether file is dir or inside it.
func under(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && dir != "" && (rest == "" || rest[0] == '/' || dir == "/")
}

// ReadDir lends the disk to the shell reader.
func (r *reading) ReadDir(dir string) ([]fs.DirEntry, error) { return r.policy.disk.ReadDir(dir) }

func (r *reading) realDir(dir string) string {
	resolved, known := r.dirs[dir]
	if !known && dir != "" {
		resolved = r.policy.Resolve(dir)
		if r.dirs == nil {
			r.dirs = map[string]string{}
		}
		r.dirs[dir] = resolved
	}
	return resolved
}

// A place is a path as it was named and as the disk has it. Real is empty if that is not known.
type place struct {
	named, real string
}

// locate finds the file that a word names. Its digits that are not known stay holes.
func (s *segment) locate(word shell.Word) place {
	from, at := "/", place{named: word.Text}
	if !path.IsAbs(word.Text) {
		from, at.named = s.reading.realDir(s.dir), s.dir+"/"+word.Text
		if s.dir == "" || strings.HasPrefix(word.Text, shell.Hole) && word.Kind > shell.Number {
			from, at.named = "", "/"+shell.Hole+"/"+word.Text
		}
	}
	at.named = path.Clean(at.named)
	// Many programs expand a ~ that the shell has left.
	if from == "" || word.Kind > shell.Number || shell.MayCollapse(word.Text) || strings.Contains(word.Text, "\x01") ||
		strings.HasPrefix(word.Text, "~") {
		return at
	}
	if isStream(at.named) && at.named == word.Text {
		return place{at.named, at.named}
	}
	at.real = s.reading.policy.resolveFrom(from, word.Text)
	if strings.Contains(from+word.Text, shell.Hole) {
		// The digits may never come, and the path that is left must be as harmless.
		left := s.reading.policy.resolveFrom(s.reading.realDir(shell.Emptied(from)), shell.Emptied(word.Text))
		if left != shell.Emptied(at.real) || s.reading.policy.isSecret(left) || s.reading.policy.holdsCredentials(left) ||
			s.reading.policy.places.protected.covers(left) || s.reading.policy.places.gate.covers(left) {
			at.real = ""
		}
	}
	for _, dir := range s.reading.filled {
		if at.real != dir && under(at.real, dir) && !s.reading.made[at.real] {
			at.real = "" // it may be a link that was not there when the call was read
		}
	}
	return at
}

// isStream reports whether a path stands for one of the command's descriptors.
func isStream(file string) bool {
	return strings.HasPrefix(file, "/dev/") && (file == "/dev/null" || perProcess(file) && strings.Count(file, "/") <= 3 &&
		(path.Dir(file) == "/dev" || path.Dir(file) == "/dev/fd"))
}

func (p *Policy) exists(file string) bool {
	_, err := p.disk.Lstat(file)
	return err == nil
}

func (p *Policy) isDir(file string) bool {
	info, err := p.disk.Lstat(file)
	return err == nil && info.IsDir()
}
