// Package demo plays sample traffic through a real engine in a scratch home. The model's readings are
// scripted, and no command is ever run: the player writes the scratch files itself.
package demo

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"

	"jevpermit/config"
	"jevpermit/internal/gate/server"
)

// Run plays the demo for as long as watch runs, then removes the scratch home that it gives watch.
// With this program's binary, and where a sandbox can start, one session is contained.
func Run(ctx context.Context, version, binary string, watch func(config.Paths) error) error {
	// $TMPDIR can be too long a path for a socket.
	root, err := os.MkdirTemp("/tmp", "jevpermit-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	model := newModel()
	provider := httptest.NewServer(model)
	defer provider.Close()
	paths, err := furnish(root, provider.URL)
	if err != nil {
		return err
	}
	paths.Binary = binary
	engine, err := server.Start(ctx,
		server.Options{Paths: paths, Version: version, Getenv: func(string) string { return "" }})
	if err != nil {
		return err
	}
	defer engine.Close()

	p := &player{paths: paths, model: model, granted: make(chan string, 64)}
	if err := p.playHistory(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	played := make(chan struct{})
	go func() {
		defer close(played)
		_ = p.playLive(ctx) // it ends only with the demo or its engine
	}()
	err = watch(paths)
	stop()
	<-played
	return err
}

// furnish makes a home with the sample projects, whose config points at the scripted model.
func furnish(root, providerURL string) (config.Paths, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return config.Paths{}, err
	}
	home := filepath.Join(root, "home")
	paths := config.Paths{
		Home: home, Agent: filepath.Join(home, ".pi", "agent"), Temp: filepath.Join(root, "tmp"),
		Socket: filepath.Join(root, "gate.sock"),
	}
	for _, folder := range []string{paths.Agent, filepath.Join(home, shop), filepath.Join(home, billing)} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return config.Paths{}, err
		}
	}
	if err := os.WriteFile(filepath.Join(home, shop, notesFile), []byte(usersNotes), 0o600); err != nil {
		return config.Paths{}, err
	}
	settings := fmt.Sprintf(`{
  "provider": { "preset": "local", "baseUrl": %q, "model": %q },
  "notify": { "desktop": false },
  "gate": { "allow": ["docker compose ps *"], "deny": ["terraform destroy *"] }
}
`, providerURL, modelName)
	return paths, os.WriteFile(paths.Config(), []byte(settings), 0o600)
}
