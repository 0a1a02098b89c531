package notify

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	"jevpermit/config"
	"jevpermit/internal/textfile"
)

// ntfy refuses a longer message, or a larger request.
const (
	maxMessage = 4095
	maxRequest = 8000
)

// replySuffix makes the topic to which the buttons post. A topic has at most 64 characters.
const replySuffix = "-reply"

var topicName = regexp.MustCompile(`^[\w-]{1,58}$`)

// A Phone is a topic on an ntfy server.
type Phone struct {
	Server *url.URL
	Topic  string
	Token  string // may be empty
}

// ParsePhone reads a topic's address. If that names only a server, it makes up a topic that nobody can guess.
func ParsePhone(address, token string) (*Phone, error) {
	server, err := url.Parse(strings.TrimSpace(address))
	if err != nil || server.Hostname() == "" || server.Scheme != "https" && server.Scheme != "http" {
		return nil, errors.New("that is no web address; write it as https://ntfy.example.com, with your topic after it or not")
	}
	if password, has := server.User.Password(); has {
		token = password
	} else if server.User != nil {
		token = server.User.Username()
	}
	folder, topic := path.Split(strings.TrimSuffix(server.Path, "/"))
	if topic == "" {
		topic = "jev-" + strings.ToLower(rand.Text())
	}
	ip, _ := netip.ParseAddr(server.Hostname())
	switch {
	case !topicName.MatchString(topic):
		return nil, errors.New("a topic has at most 58 letters, digits, hyphens and underscores")
	case token != "" && server.Scheme == "http" && server.Hostname() != "localhost" && !ip.IsLoopback():
		return nil, errors.New("a token is not sent over plain http; the address must start with https")
	}
	base := &url.URL{Scheme: server.Scheme, Host: server.Host, Path: strings.TrimSuffix(folder, "/")}
	return &Phone{Server: base, Topic: topic, Token: strings.TrimSpace(token)}, nil
}

// Address is what the phone's app subscribes to.
func (p *Phone) Address() string { return p.Server.String() + "/" + p.Topic }

// ReplyAddress is where the buttons post.
func (p *Phone) ReplyAddress() string { return p.Address() + replySuffix }

// LoadPhone returns the stored phone, or nil if there is none.
func LoadPhone(paths config.Paths) (*Phone, error) {
	address, err := textfile.Read(paths.Key(config.PhoneSlot), maxRequest)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	token, tokenErr := textfile.Read(paths.Key(config.PhoneTokenSlot), maxRequest)
	if errors.Is(tokenErr, fs.ErrNotExist) {
		tokenErr = nil
	}
	if err := errors.Join(err, tokenErr); err != nil {
		return nil, err
	}
	return ParsePhone(address, strings.TrimSpace(token))
}

// Store keeps the phone among the keys.
func (p *Phone) Store(paths config.Paths) error {
	err := RemovePhone(paths)
	if err == nil && p.Token != "" {
		err = config.WritePrivate(paths.Key(config.PhoneTokenSlot), p.Token+"\n")
	}
	if err != nil {
		return err
	}
	return config.WritePrivate(paths.Key(config.PhoneSlot), p.Address()+"\n")
}

// RemovePhone forgets the stored phone, if there is one.
func RemovePhone(paths config.Paths) error {
	for _, slot := range []string{config.PhoneSlot, config.PhoneTokenSlot} {
		if err := os.Remove(paths.Key(slot)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// A message is what is published. All of it travels in the body, so none of its text can become a header.
type message struct {
	Topic    string   `json:"topic"`
	Title    string   `json:"title"`
	Message  string   `json:"message"`
	Priority int      `json:"priority,omitempty"`
	Actions  []action `json:"actions,omitempty"`
}

type action struct {
	Action string `json:"action"`
	Label  string `json:"label"`
	URL    string `json:"url"`
	Body   string `json:"body"`
	Clear  bool   `json:"clear"`
}

func (m message) encode() []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false) // escapes would count against the server's limit
	_ = encoder.Encode(m)        // it holds only text and numbers
	return b.Bytes()
}

func (m message) fits() bool { return len(m.Message) <= maxMessage && len(m.encode()) <= maxRequest }

// ErrNeedsToken says that the server wants an access token, or another one.
var ErrNeedsToken = errors.New("the server refuses this topic without a valid access token")

var client = &http.Client{
	Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, ResponseHeaderTimeout: sendTime},
	// A redirect would carry the token and the call to an address that the user did not choose.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// request returns the body of a reply that reports success. Its errors hold neither the topic nor the token.
func (p *Phone) request(ctx context.Context, method, address string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the stored address is damaged")
	}
	if p.Token != "" {
		request.Header.Set("Authorization", "Bearer "+p.Token)
	}
	reply, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached: %w", p.Server.Host, errors.Unwrap(err))
	}
	if reply.StatusCode == http.StatusOK {
		return reply.Body, nil
	}
	_ = reply.Body.Close()
	if reply.StatusCode == http.StatusUnauthorized || reply.StatusCode == http.StatusForbidden {
		return nil, ErrNeedsToken
	}
	return nil, fmt.Errorf("%s answered HTTP %d", p.Server.Host, reply.StatusCode)
}

func (p *Phone) publish(ctx context.Context, m message) error {
	m.Topic = p.Topic
	reply, err := p.request(ctx, http.MethodPost, p.Server.String()+"/", m.encode())
	if err != nil {
		return err
	}
	return reply.Close()
}

// Test sends a notice, and checks that answers can be read.
func (p *Phone) Test(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sendTime)
	defer cancel()
	replies, err := p.request(ctx, http.MethodGet, p.ReplyAddress()+"/json?poll=1", nil)
	if err != nil {
		return err
	}
	_ = replies.Close()
	return p.publish(ctx, message{Title: "jev-permit", Message: "This phone will be told when an agent needs you."})
}

// listen calls hear with each reply of the last while and each new one, until the stream or ctx ends.
func (p *Phone) listen(ctx context.Context, back time.Duration, opened func(), hear func(body string)) error {
	stream, err := p.request(
		ctx, http.MethodGet, fmt.Sprintf("%s/json?since=%ds", p.ReplyAddress(), int(back.Seconds())), nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	opened()
	lines := textfile.Lines(stream, 64<<10)
	for lines.Scan() {
		var line struct{ Event, Message string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.Event == "message" {
			hear(line.Message)
		}
	}
	return nil
}
