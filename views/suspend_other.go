//go:build !unix

package views

import "errors"

func stopJob() error { return errors.New("this system cannot suspend a program") }
