//go:build !linux && !darwin && !windows

package proxy

import "context"

func readSettings(context.Context) settings { return settings{} }
