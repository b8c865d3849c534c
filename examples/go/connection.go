package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gorilla/websocket"
)

const (
	pingAfter   = 15 * time.Second
	giveUpAfter = pingAfter + 5*time.Second
	retryAfter  = 250 * time.Millisecond
)

var errLinkLost = errors.New("no link to the server")

func lost(cause error) error { return fmt.Errorf("%w: %v", errLinkLost, cause) }

// A frame has the fields that this bot reads, of every type that it knows.
type frame struct {
	Type  string
	Re    int // Ids start at 1, so 0 is no reply.
	Token string
	Room  string
	Seq   int64
	View  object
	Patch object
	refusal
}

// A refusal is what an `error` frame says.
type refusal struct {
	Code    string
	Message string
	RetryMs int `json:"retry_ms"`
}

func (r *refusal) Error() string { return fmt.Sprintf("%s: %s", r.Code, r.Message) }

// overtaken reports whether the game moved on before the request arrived.
func (r *refusal) overtaken() bool {
	switch r.Code {
	case "stale_ply", "wrong_phase", "not_your_turn", "no_line", "not_joined":
		return true
	}
	return false
}

// A link is one connection, with at most one request unanswered.
type link struct {
	socket *websocket.Conn
	handle func(frame) error
	lastID int
}

func dial(address string, handle func(frame) error) (*link, error) {
	socket, _, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		return nil, lost(err)
	}
	socket.SetReadLimit(1 << 20)
	return &link{socket: socket, handle: handle}, nil
}

func (l *link) close() { l.socket.Close() }

// ask sends a request until it is settled, and handles every frame that comes meanwhile.
func (l *link) ask(request object) error {
	for {
		l.lastID++
		request["id"] = l.lastID
		if err := l.socket.WriteJSON(request); err != nil {
			return lost(err)
		}
		reply, err := l.hear()
		for err == nil && reply.Re != l.lastID {
			reply, err = l.hear()
		}
		switch {
		case err != nil || reply.Type != "error":
			return err
		case reply.Code == "rate_limited":
			time.Sleep(time.Duration(reply.RetryMs) * time.Millisecond)
		case reply.Code == "unavailable":
			time.Sleep(retryAfter)
		default:
			return &reply.refusal
		}
	}
}

// hear waits for one frame, and handles it.
func (l *link) hear() (frame, error) {
	text, err := l.read()
	if err != nil {
		return frame{}, lost(err)
	}
	var f frame
	err = json.Unmarshal(text, &f)
	switch f.Type {
	case "welcome", "room", "diff", "reveal", "error":
		if err != nil {
			return f, err
		}
		return f, l.handle(f)
	}
	return f, nil // Another type may use the same field names for other things, so err is no fault.
}

// read pings from a timer, because a socket can't be read again once a read has timed out.
func (l *link) read() ([]byte, error) {
	pinged := make(chan error)
	timer := time.AfterFunc(pingAfter, func() { pinged <- l.socket.WriteJSON(object{"type": "ping"}) })
	l.socket.SetReadDeadline(time.Now().Add(giveUpAfter))
	_, text, err := l.socket.ReadMessage()
	if !timer.Stop() {
		<-pinged // A socket allows one writer at a time.
	}
	return text, err
}
