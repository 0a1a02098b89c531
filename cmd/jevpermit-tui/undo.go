package main

import (
	"github.com/spf13/cobra"

	"jevpermit/config"
)

var undoCommands []func(config.Paths) *cobra.Command
