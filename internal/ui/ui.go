// Package ui is the dashboard. It learns of decisions from the log and pulls levers over the socket, even when the
// engine runs in its own process.
package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/tune/offer"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/ui/feed"
)

const (
	// recentRecords is how much of the log the first frame waits for.
	recentRecords = 500
	// batchPause lets a flood of decisions arrive as a few large batches, so that keys get their turn.
	batchPause = 25 * time.Millisecond
)

// Options are what the dashboard needs of the program around it.
type Options struct {
	Paths config.Paths
	Cwd   string
	Demo  bool
	// StartEngine is called whenever no engine holds the socket.
	StartEngine func(context.Context) error
	// Login names the provider that a key would be for.
	Login func() (Login, error)
	// Survey reads the log for what rules and packs would change.
	Survey func(context.Context) offer.Survey
	// Contain turns contained mode on, once the sandbox has passed its own test. It may end the engine.
	Contain func() (string, error)
}

// A Login proves a key and stores it.
type Login interface {
	fmt.Stringer
	Store(ctx context.Context, key string) (string, error)
}

// ErrWantsDemo is returned by Run when the user has asked for the demo.
var ErrWantsDemo = errors.New("the user wants the demo")

// Run shows the dashboard until the user quits or ctx ends.
func Run(ctx context.Context, options Options, programOptions ...tea.ProgramOption) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	d, err := open(ctx, options)
	if err != nil {
		return err
	}
	environment := os.Environ()
	if os.Getenv("NO_COLOR") != "" { // the library heeds only a value that reads as true
		environment = append(environment, "NO_COLOR=1")
	}
	_, err = tea.NewProgram(d, append(programOptions, tea.WithContext(ctx), tea.WithEnvironment(environment),
		tea.WithoutSignalHandler())...).
		Run()
	if ctx.Err() != nil {
		err = nil
	}
	// The link may be starting an engine, which its caller is about to close.
	stop()
	for range d.engine.Reports { //nolint:revive // it only waits for the channel to close
	}
	if d.wantsDemo {
		return ErrWantsDemo
	}
	return err
}

// A dashboard is the root model. Only its commands do I/O.
type dashboard struct {
	facts
	engine    *feed.Engine
	tail      *store.Tail
	enginePID int // of the last engine that answered; one that is silent may still run

	views   []view
	current int
	live    liveView
	refused refusedView
	shadow  shadowView
	stats   statsView
	rules   rulesView
	changes changesView

	page      *page  // over the view
	field     *field // being typed in
	notice    notice
	offered   map[string]bool // the ids of the open questions whose page has been shown
	wantsDemo bool

	deafUntil  time.Time // no key counts until then
	strayUntil time.Time // no letter counts until then, since text seems to be typed into the wrong pane
	lastKey    time.Time
	awayFrom   time.Time // the start of the user's last long absence

	width, height int
	frame         string
	alarm         time.Time // when the frame is next drawn by itself
}

// A view is one of the tabs.
type view interface {
	name() string
	// enter is called when the user opens it.
	enter() tea.Cmd
	draw(width, height int) []string
	keys() []binding
}

// A result is what a command has found, as a change to the model.
type result func() tea.Cmd

func open(ctx context.Context, options Options) (*dashboard, error) {
	tail, err := store.Follow(ctx, options.Paths.Log(), recentRecords)
	if err != nil {
		return nil, fmt.Errorf("cannot read the log: %w", err)
	}
	d := newDashboard(ctx, options, tail.Recent)
	d.tail, tail.Recent = tail, nil
	d.engine = feed.Link(ctx, options.Paths.Socket, options.Cwd, options.StartEngine)
	return d, nil
}

func newDashboard(ctx context.Context, options Options, recent []store.Record) *dashboard {
	d := &dashboard{
		facts:   facts{Options: options, ctx: ctx, now: time.Now, sum: feed.NewSum()},
		offered: map[string]bool{}, lastKey: time.Now(), width: 80, height: 24,
	}
	d.live = liveView{facts: &d.facts, liveHost: d}
	d.refused = refusedView{facts: &d.facts, callLister: d}
	d.shadow = shadowView{facts: &d.facts, shadowHost: d}
	d.stats = statsView{facts: &d.facts, statsHost: d}
	d.rules = rulesView{facts: &d.facts, rulesHost: d}
	d.changes = changesView{facts: &d.facts, changesHost: d}
	d.views = []view{&d.live, &d.refused, &d.shadow, &d.stats, &d.rules, &d.changes}
	d.journal.Add(recent)
	d.live.follow()
	return d
}

func (d *dashboard) Init() tea.Cmd {
	everything := func(*store.Record) bool { return true }
	return tea.Batch(d.nextBatch, d.nextReport, d.inspect(), d.addUp(d.sum, feed.Stream(d.ctx, d.Paths.Log(), everything)))
}

func (d *dashboard) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		d.width, d.height = max(msg.Width, 1), max(msg.Height, 1)
	case tea.KeyPressMsg:
		cmd = d.press(msg)
	case tea.PasteMsg:
		if d.field != nil {
			cmd = d.field.update(msg)
		}
	case result:
		cmd = msg()
	}
	d.clock = draw.Clock{Now: d.now()}
	d.frame = d.draw()
	// Nothing ticks unless something drawn is about to go out of date.
	if stale := d.clock.Stale; !stale.IsZero() && (stale.Before(d.alarm) || !d.alarm.After(d.clock.Now)) {
		d.alarm = stale
		cmd = tea.Batch(cmd, tea.Tick(stale.Sub(d.clock.Now), func(t time.Time) tea.Msg { return t }))
	}
	return d, cmd
}

func (d *dashboard) View() tea.View {
	view := tea.NewView(d.frame)
	view.AltScreen = true
	return view
}

func (d *dashboard) nextBatch() tea.Msg {
	batch, open := <-d.tail.Batches
	if !open {
		return nil
	}
	return result(func() tea.Cmd {
		return tea.Batch(d.takeBatch(batch), tea.Tick(batchPause, func(time.Time) tea.Msg { return d.nextBatch() }))
	})
}

func (d *dashboard) takeBatch(batch store.Batch) tea.Cmd {
	if batch.Reset {
		d.journal = feed.Journal{}
		d.live.follow()
	}
	d.live.add(d.journal.Add(batch.Records))
	changesFiles := func(r store.Record) bool { return r.Kind == store.Result || r.Action == protocol.Undo }
	if !slices.ContainsFunc(batch.Records, changesFiles) {
		return nil
	}
	d.live.refilter()
	if d.views[d.current] == &d.changes {
		return d.changes.fetch()
	}
	return nil
}

func (d *dashboard) nextReport() tea.Msg {
	report, open := <-d.engine.Reports
	if !open {
		return nil
	}
	return result(func() tea.Cmd { return tea.Batch(d.takeReport(report), d.nextReport) })
}

// addUp feeds a sum from a stream, one chunk between keys.
func (d *dashboard) addUp(sum *feed.Sum, chunks <-chan feed.Chunk) tea.Cmd {
	return func() tea.Msg {
		chunk, open := <-chunks
		if !open {
			return nil
		}
		if chunk.Progress == 1 && len(chunk.Records) < recentRecords {
			time.Sleep(batchPause)
		}
		return result(func() tea.Cmd {
			ended := sum.Shadow.Ends
			sum.Add(chunk)
			if sum == d.sum && sum.Progress == 1 {
				d.shadow.announce(ended)
			}
			return d.addUp(sum, chunks)
		})
	}
}
