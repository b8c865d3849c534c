package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
)

type object = map[string]any

// A view has the fields that this bot reads.
type view struct {
	Mode   string
	Phase  string
	Seat   int
	Turn   *int // A pointer, since seat 0 is not the same as nobody.
	Ply    int
	Board  map[string]int
	Hand   [][2]int
	Last   string
	Fill   []int
	Cards  []int
	Seal   string
	Result struct {
		Deal   string
		Cards  [2][2]int
		Pushes []object
	}
}

// decode starts from an empty view, so that a field which a patch removed does not linger.
func decode(plain object) (v view, err error) {
	text, err := json.Marshal(plain)
	if err == nil {
		err = json.Unmarshal(text, &v)
	}
	return v, err
}

// merge applies a JSON Merge Patch, and may change target to do so.
func merge(target, patch object) object {
	if target == nil {
		target = object{}
	}
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(target, key)
		case object:
			old, _ := target[key].(object)
			target[key] = merge(old, value)
		default:
			target[key] = value
		}
	}
	return target
}

var errBrokenSeal = errors.New("the seal does not hold: these are not the cards that were dealt")

// seals has the first seal that was shown at each ply. A whole round can pass while the bot is
// offline, and an older server sends no `round`, so a result tells which plies were its own.
type seals map[int]string

// check notes the seal of a live round, and tests that of a finished one.
func (s seals) check(v view) error {
	if (v.Phase == "opening" || v.Phase == "playing") && s[v.Ply] == "" {
		s[v.Ply] = v.Seal
	}
	if v.Result.Deal == "" {
		return nil
	}
	seal, opening := v.Seal, 0
	if v.Mode == "points" {
		opening = v.Ply - len(v.Result.Pushes)
	}
	for ply := v.Ply; ply >= opening; ply-- {
		if earlier, seen := s[ply]; seen {
			seal = earlier
		}
	}
	var deal struct{ Cards [2][2]int }
	if fmt.Sprintf("%x", sha256.Sum256([]byte(v.Result.Deal))) != seal ||
		json.Unmarshal([]byte(v.Result.Deal), &deal) != nil || deal.Cards != v.Result.Cards {
		return errBrokenSeal
	}
	return nil
}
