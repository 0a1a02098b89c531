package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/report"
	"jevpermit/internal/textfile"
	"jevpermit/internal/tune"
	"jevpermit/internal/verdict"
)

func newCheckCommand(paths config.Paths) *cobra.Command {
	var cwd string
	var asJSON, batch bool
	cmd := &cobra.Command{
		Use:   "check [--cwd DIR] [--json] -- COMMAND",
		Short: "Show how the local layers read a command; nothing is run, sent or logged",
		Example: "  jevpermit-tui check -- 'cd src && git log -3 | head'\n  echo '{\"tool\":\"write\",\"path\":\"a.go\"}' | " +
			"jevpermit-tui check --batch",
		GroupID: groupTune,
		RunE: func(cmd *cobra.Command, args []string) error {
			cwd, err := filepath.Abs(cwd)
			switch {
			case err != nil:
				return err
			case batch == (len(args) > 0):
				return errors.New("give one command, or --batch; for example, jevpermit-tui check -- 'ls | head'")
			}
			local := tune.NewLocal(paths)
			printWarnings(cmd, local.Config(cwd).Warnings)
			if batch {
				return checkBatch(cmd, local, cwd)
			}
			result := checked(local.Assess(tune.Call{Tool: "bash", Command: strings.Join(args, " "), Cwd: cwd}))
			if asJSON {
				return printJSON(cmd, result)
			}
			return report.Check(cmd.OutOrStdout(), result)
		},
	}
	cmd.Flags().StringVar(&cwd, "cwd", ".", "the folder that the command would run in")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&batch, "batch", false, "read JSON lines from standard input, and answer each with one")
	return cmd
}

func checked(a policy.Assessment) report.Checked {
	result := report.Checked{
		Verdict: a.Outcome.String(), Layer: a.Layer, Contained: a.Inside, Reason: redact.Text(a.Reason),
		Rule:      redact.Text(a.Rule),
		Sensitive: a.Sensitive, Hazards: a.Hazards, Packs: a.Packs, Rules: a.Rules,
	}
	if a.Outcome == policy.Judge {
		result.Advice = a.Advice
	}
	for _, s := range a.Segments {
		s.Text, s.Rule, s.Note = redact.Command(s.Text), redact.Text(s.Rule), redact.Text(s.Note)
		result.Segments = append(result.Segments, s)
	}
	return result
}

// checkBatch answers every line but a blank one. A line that cannot be read is a block, and the exit status says so.
func checkBatch(cmd *cobra.Command, local *tune.Local, cwd string) error {
	lines := protocol.NewLineReader(cmd.InOrStdin(), protocol.MaxMessage)
	out := bufio.NewWriter(cmd.OutOrStdout())
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	var bad error
	for number := 1; ; number++ {
		line, err := lines.Next()
		line = bytes.TrimSpace(textfile.TrimBOM(line))
		if err == nil && len(line) == 0 {
			continue
		} else if errors.Is(err, io.EOF) {
			return errors.Join(bad, out.Flush())
		}
		var call tune.Call
		if err == nil {
			err = json.Unmarshal(line, &call)
		} else if !errors.Is(err, protocol.ErrTooLong) {
			return err
		}
		result := report.Checked{Verdict: policy.Block.String(), Layer: verdict.Limit}
		if err != nil {
			result.Reason = fmt.Sprintf("line %d cannot be read: %v", number, err)
			bad = cmp.Or(bad, errors.New(result.Reason))
		} else {
			call.Tool = cmp.Or(call.Tool, "bash")
			if !filepath.IsAbs(call.Cwd) {
				call.Cwd = filepath.Join(cwd, call.Cwd)
			}
			a := local.Assess(call)
			result = report.Checked{Verdict: a.Outcome.String(), Layer: a.Layer, Contained: a.Inside,
				Reason: redact.Text(a.Reason)}
		}
		if err := encoder.Encode(result); err != nil {
			return err
		}
		// A caller that waits for each answer gets it.
		if !lines.Buffered() {
			if err := out.Flush(); err != nil {
				return err
			}
		}
	}
}
