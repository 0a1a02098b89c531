package hook

import (
	"path/filepath"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/jsonedit"
	"jevpermit/internal/textfile"
)

// hostSettings are the settings with which a host can skip its hooks without a word.
type hostSettings struct {
	DisableAllHooks bool
	HooksConfig     struct {
		Enabled  *bool
		Disabled []string
	}
	Security struct{ FolderTrust struct{ Enabled bool } }
}

func readJSON(file string, into any) {
	content, _ := textfile.Read(file, maxSettings)
	_ = jsonedit.Unmarshal(content, into) // the host gets nothing from such a file either
}

// SwitchedOff says what keeps the host from running the gate's hooks in a folder, or returns "".
func (h Host) SwitchedOff(paths config.Paths, cwd string) string {
	files := []string{h.Settings(paths)}
	for folder := cwd; folder != paths.Home && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		files = append(files, filepath.Join(folder, h.folder, "settings.json"),
			filepath.Join(folder, h.folder, "settings.local.json"))
	}
	for _, file := range files {
		var settings hostSettings
		readJSON(file, &settings)
		switch {
		case settings.DisableAllHooks:
			return "disableAllHooks in " + file
		case settings.HooksConfig.Enabled != nil && !*settings.HooksConfig.Enabled:
			return "hooksConfig.enabled in " + file
		case strings.Contains(strings.Join(settings.HooksConfig.Disabled, " "), "jevpermit-tui"):
			return "hooksConfig.disabled in " + file
		}
	}
	if h.Name == "gemini" {
		return h.distrust(paths, cwd)
	}
	return ""
}

// distrust says why Gemini CLI takes a folder for untrusted, where it runs no hooks. The nearest entry decides.
func (h Host) distrust(paths config.Paths, cwd string) string {
	file := filepath.Join(filepath.Dir(h.Settings(paths)), "trustedFolders.json")
	var entries map[string]string
	var settings hostSettings
	readJSON(file, &entries)
	readJSON(h.Settings(paths), &settings)
	for folder := cwd; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		for listed, trust := range entries {
			switch {
			case listed == folder && trust == "DO_NOT_TRUST":
				return "DO_NOT_TRUST in " + file
			case listed == folder, trust == "TRUST_PARENT" && filepath.Dir(listed) == folder:
				return ""
			}
		}
	}
	if settings.Security.FolderTrust.Enabled || entries != nil {
		return "this folder's absence from " + file
	}
	return ""
}
