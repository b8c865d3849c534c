// A Cubematch bot that plays one game to its end, reconnecting if it must, and prints its last view.
// It joins CUBEMATCH_ROOM, or plays a house bot if that is not set.
//
//	go mod tidy
//	CUBEMATCH_URL=ws://localhost:8765/ws CUBEMATCH_ROOM=K7QM2X go run .
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/rand"
	"net/url"
	"os"
	"time"
)

const (
	firstPause   = 250 * time.Millisecond
	longestPause = 8 * time.Second
)

// A bot holds all that must outlast a connection.
type bot struct {
	address string
	token   string
	room    string
	key     string // Makes a repeated `create` get the same room.
	pause   time.Duration

	inStep bool // False while the view may be behind the room.
	seq    int64
	plain  object // Patches apply to this, and view is decoded from it.
	view   view
	seals  seals
}

func main() {
	log.SetFlags(0)
	rand.Seed(time.Now().UnixNano())
	b := bot{
		address: os.Getenv("CUBEMATCH_URL"),
		room:    os.Getenv("CUBEMATCH_ROOM"),
		key:     fmt.Sprint(rand.Uint64()),
		pause:   firstPause,
		seals:   seals{},
	}
	if u, err := url.Parse(b.address); err != nil || (u.Scheme != "ws" && u.Scheme != "wss") {
		log.Fatal("Set CUBEMATCH_URL to an address such as ws://localhost:8765/ws.")
	}
	if err := b.play(); err != nil {
		log.Fatal(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(b.plain); err != nil {
		log.Fatal(err)
	}
}

func (b *bot) play() error {
	for {
		err := b.playOnOneConnection()
		if !errors.Is(err, errConnectionLost) {
			return err
		}
		log.Print(err)
		time.Sleep(b.pause/2 + time.Duration(rand.Int63n(int64(b.pause/2))))
		if b.pause < longestPause {
			b.pause *= 2
		}
	}
}

func (b *bot) playOnOneConnection() error {
	c, err := dial(b.address, b.handle)
	if err != nil {
		return err
	}
	defer c.close()

	hello := object{"type": "hello", "protocols": []int{1}, "bot": true}
	if b.token != "" {
		hello["token"] = b.token
	}
	b.inStep = false
	err = c.ask(hello)
	for err == nil && b.view.Phase != "over" {
		err = b.step(c)
	}
	return err
}

// step does the one thing that is due.
func (b *bot) step(c *connection) error {
	if b.room == "" {
		return c.ask(object{"type": "create", "bot": "easy", "key": b.key})
	}
	if !b.inStep {
		return c.ask(object{"type": "join", "room": b.room})
	}
	request := b.view.move()
	if request == nil {
		_, err := c.hear()
		return err
	}
	request["room"], request["ply"] = b.room, b.view.Ply
	err := c.ask(request)
	var refused *refusal
	if errors.As(err, &refused) && refused.overtaken() {
		b.inStep = false
		return nil
	}
	return err
}

// handle is given every frame, whether or not it is a reply.
func (b *bot) handle(f frame) error {
	switch f.Type {
	case "welcome":
		b.token = f.Token
	case "room":
		b.room, b.inStep, b.pause = f.Room, true, firstPause
		return b.show(f.Seq, f.View)
	case "diff", "reveal":
		if b.inStep = b.inStep && f.Seq == b.seq+1; b.inStep {
			return b.show(f.Seq, merge(b.plain, f.Patch))
		}
	case "error":
		if f.Re == 0 && f.Room != "" {
			return &f.refusal // The room is gone.
		}
	}
	return nil
}

func (b *bot) show(seq int64, plain object) (err error) {
	b.seq, b.plain = seq, plain
	if b.view, err = decode(plain); err != nil {
		return err
	}
	return b.seals.check(b.view)
}
