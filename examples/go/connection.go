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

var errConnectionLost = errors.New("no connection to the server")

func lost(cause error) error { return fmt.Errorf("%w: %v", errConnectionLost, cause) }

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

// A connection is one WebSocket, with at most one request unanswered.
type connection struct {
	socket *websocket.Conn
	handle func(frame) error
	lastID int
}

func dial(address string, handle func(frame) error) (*connection, error) {
	socket, _, err := websocket.DefaultDialer.Dial(address, nil)
	if err != nil {
		return nil, lost(err)
	}
	socket.SetReadLimit(1 << 20)
	return &connection{socket: socket, handle: handle}, nil
}

func (c *connection) close() { c.socket.Close() }

// ask sends a request until it is settled, and handles every frame that comes meanwhile.
func (c *connection) ask(request object) error {
	for {
		c.lastID++
		request["id"] = c.lastID
		if err := c.socket.WriteJSON(request); err != nil {
			return lost(err)
		}
		reply, err := c.hear()
		for err == nil && reply.Re != c.lastID {
			reply, err = c.hear()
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
func (c *connection) hear() (frame, error) {
	text, err := c.read()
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
		return f, c.handle(f)
	}
	return f, nil // Another type may use the same field names for other things, so err is no fault.
}

// read pings from a timer, because a socket can't be read again once a read has timed out.
func (c *connection) read() ([]byte, error) {
	pinged := make(chan error)
	timer := time.AfterFunc(pingAfter, func() { pinged <- c.socket.WriteJSON(object{"type": "ping"}) })
	c.socket.SetReadDeadline(time.Now().Add(giveUpAfter))
	_, text, err := c.socket.ReadMessage()
	if !timer.Stop() {
		<-pinged // A socket allows one writer at a time.
	}
	return text, err
}
