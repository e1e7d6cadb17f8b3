package main

import (
	"fmt"
	"slices"
	"strings"
)

func verdict(met bool, target, measured string) string {
	if met {
		return fmt.Sprintf("Met: %s (%s).", target, measured)
	}
	return fmt.Sprintf("MISSED: %s (%s).", target, measured)
}

// against holds a row to a multiple of the best among peers. Without all of
// them there is no verdict.
func (r *results) against(who string, most float64, row string, peers ...string) []string {
	worst := 0.0
	for _, p := range peers {
		if !r.has(p) {
			return nil
		}
		worst = max(worst, r.ratio(row, p))
	}
	return []string{verdict(worst <= most, fmt.Sprintf("at most %gx %s", most, who), times(worst))}
}

// noWorseThanAnyPeer takes a loss to be beyond the noise when even step 07's
// best round cost more than the peer's median, and the peer's worst round less
// than step 07's.
func noWorseThanAnyPeer(r *results) []string {
	met, closest, detail := true, 0.0, ""
	for _, p := range r.peers {
		if p.name == ours || p.name == baseline {
			continue
		}
		if slices.Min(r.samples[cell{meanCPU, ours}]) > r.median(meanCPU, p.name) &&
			slices.Max(r.samples[cell{meanCPU, p.name}]) < r.median(meanCPU, ours) {
			met = false
		}
		if ratio := r.ratio(meanCPU, p.name); ratio > closest {
			closest, detail = ratio, times(ratio)+" "+p.title
		}
	}
	if detail == "" {
		return nil
	}
	return []string{verdict(met, "no more CPU than any peer, beyond the noise", detail)}
}

func withinReachOfRedis(r *results) []string {
	var verdicts []string
	costs := slices.DeleteFunc(slices.Clone(r.rows), func(row string) bool { return !isCost(row) })
	if r.has(redis) {
		verdicts = append(verdicts, r.everyRow(costs, redis, 1.5, "at most 1.5x Redis's CPU"))
	}
	if r.grows {
		// Twice the ideal, since the larger size also outgrows the CPU's caches.
		linear := slices.DeleteFunc(costs, func(row string) bool { return row == atRandom })
		verdicts = append(verdicts, r.everyRow(linear, tenth, 20, "10x the size costs at most 20x"))
	}
	return verdicts
}

func (r *results) everyRow(rows []string, peer string, most float64, target string) string {
	var missed []string
	worst := 0.0
	for _, row := range rows {
		ratio := r.ratio(row, peer)
		if worst = max(worst, ratio); ratio > most {
			missed = append(missed, row+": "+times(ratio))
		}
	}
	if len(missed) > 0 {
		return verdict(false, target, strings.Join(missed, "; "))
	}
	return verdict(true, target, "at worst "+times(worst))
}
