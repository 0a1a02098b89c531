package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"jevpermit/internal/textfile"
)

const stampLayout = "20060102150405"

// An archive is a rotated file: log.jsonl becomes log-20260920100000.jsonl.
type archive struct {
	path  string
	stamp uint64
	info  fs.FileInfo
}

// archives lists the log's rotated files, oldest first.
func archives(path string) ([]archive, error) {
	dir, ext := filepath.Dir(path), filepath.Ext(path)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	prefix := strings.TrimSuffix(filepath.Base(path), ext) + "-"
	var list []archive
	for _, entry := range entries {
		rest, ours := strings.CutPrefix(entry.Name(), prefix)
		digits, plain := strings.CutSuffix(rest, ext)
		if !ours || !plain || len(digits) != len(stampLayout) {
			continue
		}
		a := archive{path: filepath.Join(dir, entry.Name())}
		if a.stamp, err = strconv.ParseUint(digits, 10, 64); err != nil {
			continue
		}
		a.info, err = os.Stat(a.path)
		if err == nil && a.info.Mode().IsRegular() {
			list = append(list, a)
		}
	}
	slices.SortFunc(list, func(a, b archive) int { return cmp.Compare(a.stamp, b.stamp) })
	return list, nil
}

func newestStamp(list []archive) uint64 {
	if len(list) == 0 {
		return 0
	}
	return list[len(list)-1].stamp
}

func indexOf(list []archive, file fs.FileInfo) int {
	return slices.IndexFunc(list, func(a archive) bool { return os.SameFile(a.info, file) })
}

// rotate archives the log, then deletes all but the newest keep archives. Zero keeps all.
func rotate(path string, keep int) error {
	list, err := archives(path)
	if err != nil {
		return err
	}
	now, _ := strconv.ParseUint(time.Now().UTC().Format(stampLayout), 10, 64)
	// The stamp rises even when the clock does not, so no archive is overwritten or read out of order.
	stamp, ext := max(now, newestStamp(list)+1), filepath.Ext(path)
	if err := os.Rename(path, fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ext), stamp, ext)); err != nil {
		return err
	}
	for ; keep > 0 && len(list) >= keep; list = list[1:] {
		_ = os.Remove(list[0].path) // the next rotation tries again
	}
	return nil
}

// A view is the log as it stood at one moment. Later appends and rotations do not change it.
type view struct {
	archives []archive
	live     *os.File // nil when there is no such file
	info     fs.FileInfo
	size     int64
}

func openView(path string) (v view, err error) {
	if v.live, err = textfile.Open(path); err == nil {
		if v.info, err = v.live.Stat(); err == nil {
			v.size = v.info.Size()
		}
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		v.archives, err = archives(path)
	}
	if err != nil {
		v.close()
		return view{}, err
	}
	if i := indexOf(v.archives, v.info); i >= 0 { // rotated since it was opened
		v.archives = v.archives[:i]
	}
	return v, nil
}

func (v view) close() {
	if v.live != nil {
		_ = v.live.Close()
	}
}

// files counts the archives and the live file, which is the last.
func (v view) files() int { return len(v.archives) + 1 }

// visit reads the i-th file, unless it has been deleted.
func (v view) visit(i int, read func(file *os.File, size int64) error) error {
	if i == len(v.archives) {
		if v.live == nil {
			return nil
		}
		return read(v.live, v.size)
	}
	file, err := textfile.Open(v.archives[i].path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	return read(file, v.archives[i].info.Size())
}

func (v view) bytes() int64 {
	total := v.size
	for _, a := range v.archives {
		total += a.info.Size()
	}
	return total
}
