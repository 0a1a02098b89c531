package config

import "maps"

// inputs is all that a Snapshot is made from.
type inputs struct {
	global, project [fileCount]*version
	approvals       *version
	answers         *version // nil unless it bears on this folder
	answered        string   // the project that it has answers for
}

// merge lays the files over the defaults: the global ones, then the project's.
func (in inputs) merge() *Snapshot {
	s := &draft{Snapshot: Snapshot{Settings: Default(), inputs: in}}
	for kind, v := range in.global {
		if v != nil {
			s.Files = append(s.Files, v.now.file)
			s.take(kind, v, true)
		}
	}
	var approved map[string]string
	if v := in.approvals; v != nil {
		s.report(v, true)
		if v.good != nil {
			approved = v.good.approved
		}
	}
	for kind, v := range in.project {
		if v == nil {
			continue
		}
		hash, known := approved[approvalKey(v.now.file)]
		if v.now.fault == nil {
			s.Project = append(s.Project, ProjectFile{
				Path: v.now.file, Hash: v.now.hash, Content: v.now.content,
				Approved: hash == v.now.hash, Changed: known && hash != v.now.hash,
			})
		}
		// With no good version to compare, a file that was ever approved must be taken to matter.
		s.take(kind, v, known && (v.good == nil || v.good.hash == hash))
	}
	if v := in.answers; v != nil {
		// It may hold deny rules, so it is needed.
		s.report(v, true)
		if v.good != nil {
			s.Answers = v.good.answers[in.answered].rules()
			s.addRules(s.Answers)
		}
	}
	return s.finish()
}

// IfApproved returns the config that approving every file of Project would put in force.
func (s *Snapshot) IfApproved() *Snapshot {
	approvals := &document{approved: map[string]string{}}
	in := s.inputs
	if in.approvals != nil && in.approvals.good != nil {
		maps.Copy(approvals.approved, in.approvals.good.approved)
	}
	for _, file := range s.Project {
		approvals.approved[approvalKey(file.Path)] = file.Hash
	}
	in.approvals = &version{now: approvals, good: approvals}
	return in.merge()
}

// take applies one file: all of it if it is trusted, and otherwise its protections alone.
func (s *draft) take(kind int, v *version, trusted bool) {
	needed := kind == permitFile || trusted && kind == guardFile
	if kind == batteryFile && trusted && v.good == nil {
		s.lostBattery = v.now.fault
	}
	s.report(v, needed)
	// What can be made out of a faulty file's protections counts too: it can only refuse more.
	if v.good != v.now {
		s.protect(v.now)
	}
	if v.good == nil {
		return
	}
	s.protect(v.good)
	if trusted {
		s.apply(v.good)
	}
}

// report passes on a file's warnings. If the file is needed and has no good version, the config is Broken.
func (s *draft) report(v *version, needed bool) {
	if v.now.fault != nil {
		fault := *v.now.fault
		if v.good != nil {
			fault.Problem += " (its last good version holds)"
		} else if needed && s.Broken == nil {
			s.Broken = &fault
		}
		s.Warnings = append(s.Warnings, fault)
	}
	s.Warnings = append(s.Warnings, v.now.warnings...)
}
