package main

import "math/rand"

// lines has the five rows, the five columns and the two diagonals.
var lines = func() (all [12][5]string) {
	hole := func(column, row int) string { return string([]byte{"abcde"[column], "12345"[row]}) }
	for i := 0; i < 5; i++ {
		for j := 0; j < 5; j++ {
			all[i][j], all[5+i][j] = hole(j, i), hole(i, j)
		}
		all[10][i], all[11][i] = hole(i, i), hole(4-i, i)
	}
	return all
}()

// move gives the request to send now, without its room and ply, or nil if it is time to wait.
func (v view) move() object {
	if v.Turn == nil || *v.Turn != v.Seat {
		return nil
	}
	switch v.Phase {
	case "opening":
		return object{"type": "push", "hole": "a1"}
	case "playing":
		return v.bestPush()
	case "calling":
		return object{"type": "match"}
	}
	return nil
}

// bestPush adds to the line that has the most of one character. Put your own strategy here.
func (v view) bestPush() (push object) {
	best := -1.0
	for _, line := range lines {
		for _, hole := range line {
			for _, face := range v.facesFor(hole) {
				// The random part breaks ties, and is too small to do more.
				if worth := v.worth(line, hole, face) + rand.Float64()/4; worth > best {
					best, push = worth, object{"type": "push", "hole": hole, "face": face}
				}
			}
		}
	}
	return push
}

// facesFor gives the faces that may go into a hole.
func (v view) facesFor(hole string) (faces []int) {
	if hole == v.Last {
		return nil
	}
	if _, full := v.Board[hole]; !full {
		return v.Fill
	}
	for _, pair := range v.Hand {
		faces = append(faces, pair[:]...)
	}
	return faces
}

func (v view) worth(line [5]string, hole string, face int) (worth float64) {
	for _, other := range line {
		if shown, full := v.Board[other]; full && shown == face {
			if other == hole {
				return 0
			}
			worth++
		}
	}
	for _, card := range v.Cards {
		if card == face {
			worth += 0.5 // In points mode, a line of our own card scores double.
		}
	}
	return worth
}
