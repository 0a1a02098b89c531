package pi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/textfile"
)

// maxLine bounds a transcript's line, which may hold images.
const maxLine = 64 << 20

// A ToolCall is one that a transcript records.
type ToolCall struct {
	Key           string // the same in a fork's copy
	Tool          string
	Command, Path string
}

// A Header opens a transcript.
type Header struct {
	Cwd    string `json:"cwd"`
	Parent string `json:"parentSession"` // the transcript that it was forked from
}

// SessionsFolder is where pi keeps the user's transcripts.
func SessionsFolder(paths config.Paths) string {
	moved := paths.Expand(cmp.Or(os.Getenv("PI_CODING_AGENT_SESSION_DIR"), readSettings(paths).SessionDir))
	if moved == "" {
		return filepath.Join(paths.Agent, "sessions")
	}
	// pi takes a relative one from the folder that it runs in.
	absolute, _ := filepath.Abs(moved)
	return cmp.Or(absolute, moved)
}

// Transcripts lists a file, or the transcripts under a folder, with their total size.
func Transcripts(root string) (files []string, size int64, err error) {
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return nil, 0, err
	}
	err = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || file != root && (!strings.HasSuffix(file, ".jsonl") || !entry.Type().IsRegular()) {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files, size = append(files, file), size+info.Size()
		}
		return err
	})
	return files, size, err
}

type entry struct {
	Header
	Type    string `json:"type"`
	ID      string `json:"id"`
	Message struct {
		Content json.RawMessage `json:"content"` // text, or blocks
		Nested  struct {
			Calls []block `json:"calls"`
		} `json:"nestedCalls"`
	} `json:"message"`
}

type block struct {
	Type      string          `json:"type"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"`
}

// ReadTranscript streams a transcript, and counts the lines that it cannot read.
func ReadTranscript(input io.Reader, header func(Header), each func(ToolCall)) (skipped int, err error) {
	for lines := protocol.NewLineReader(input, maxLine); ; {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			return skipped, nil
		} else if err != nil && !errors.Is(err, protocol.ErrTooLong) {
			return skipped, err
		}
		line = bytes.TrimSpace(textfile.TrimBOM(line))
		if len(line) == 0 {
			continue
		}
		var e entry
		if err != nil || json.Unmarshal(line, &e) != nil || e.Type == "" {
			skipped++
			continue
		}
		if e.Type == "session" {
			header(e.Header)
		}
		var blocks []block
		if bytes.Contains(e.Message.Content, []byte(`"toolCall"`)) {
			_ = json.Unmarshal(e.Message.Content, &blocks) // plain text has none
		}
		for i, b := range append(blocks, e.Message.Nested.Calls...) {
			if b.Type == "toolCall" || i >= len(blocks) {
				each(b.call(e.ID))
			}
		}
	}
}

func (b block) call(entry string) ToolCall {
	// Arguments are stored as the model wrote them, which is sometimes a string of JSON.
	var text string
	if json.Unmarshal(b.Arguments, &text) == nil {
		b.Arguments = []byte(text)
	}
	var arguments struct{ Command, Path string }
	_ = json.Unmarshal(b.Arguments, &arguments) // pi would have refused the call
	return ToolCall{Key: entry + " " + b.ID, Tool: b.Name, Command: arguments.Command, Path: arguments.Path}
}
