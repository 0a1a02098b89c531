package store

import (
	"bytes"
	"cmp"
	stdjson "encoding/json"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jevpermit/internal/textfile"
	"jevpermit/internal/verdict"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// encode appends r as one line.
func encode(line *bytes.Buffer, r *Record) error {
	encoder := stdjson.NewEncoder(line)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Kind Kind   `json:"kind"`
		V    int    `json:"v"`
		Time string `json:"ts"`
		*Record
	}{r.Kind, Version, r.Time.UTC().Format(timeLayout), r})
}

// A decoder turns lines into records. Its zero value is ready, for one goroutine.
type decoder struct {
	line struct {
		Record
		// The original extension's names for Rule, Error and Provider.
		DecidingRule string `json:"decidingRule"`
		Detail       string `json:"detail"`
		Transport    string `json:"transport"`
	}
	input  bytes.Buffer
	tokens jsontext.Decoder
}

// record decodes one trimmed line. The result lasts until the next call, and is nil for a line to skip.
func (d *decoder) record(line []byte) *Record {
	d.line.Record = Record{}
	d.line.DecidingRule = ""
	d.line.Detail = ""
	d.line.Transport = ""
	d.input = *bytes.NewBuffer(line)
	// JavaScript clips text in the middle of a surrogate pair, which is not valid UTF-8.
	d.tokens.Reset(&d.input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if json.UnmarshalDecode(&d.tokens, &d.line) != nil || d.tokens.InputOffset() != int64(len(line)) {
		return nil
	}
	r := &d.line.Record
	r.Rule = cmp.Or(r.Rule, d.line.DecidingRule)
	r.Error = cmp.Or(r.Error, d.line.Detail)
	r.Provider = cmp.Or(r.Provider, d.line.Transport)
	switch r.Kind {
	case Ask, Window, Lever, Result, Turn:
		return r
	case Decision:
		if r.Status == verdict.Allowed || r.Status == verdict.Blocked {
			return r
		}
	}
	return nil
}

// all appends the records in data, and counts the lines that are neither a record nor blank.
func (d *decoder) all(records []Record, data []byte) (_ []Record, skipped int) {
	for line := range bytes.Lines(data) {
		line = trim(line)
		if len(line) == 0 {
			continue
		}
		if r := d.record(line); r != nil {
			records = append(records, *r)
		} else {
			skipped++
		}
	}
	return records, skipped
}

func trim(line []byte) []byte {
	return bytes.TrimSpace(textfile.TrimBOM(line))
}
