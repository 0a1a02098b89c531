package main

import (
	"github.com/spf13/cobra"

	"jevpermit/config"
)

var awayCommands []func(config.Paths) *cobra.Command
