# From the repository's root: make build && vhs docs/demo.tape
Output docs/demo.gif

Set FontFamily "DejaVu Sans Mono"
Set FontSize 14
Set Width 900
Set Height 560
Set Padding 14
Set Framerate 10
Set CursorBlink false

Hide
Type "bin/jevpermit-tui demo"
Enter
Wait+Screen /enforcing/
Show

# The demo's fifth call is refused, and its sixth overwrites the user's notes.
Wait+Screen /6 gets it back/
Sleep 1.5s
Type "6"
Sleep 2.5s
Type "u"
Sleep 2s
Enter
Sleep 2s
Type "1/npm publish"
Enter
Sleep 1s
Type "a"
Sleep 2.5s
Enter
Sleep 1s
Escape
Sleep 300ms
Type "/is:contained"
Enter
Sleep 3s
Escape
Sleep 300ms
Type "w"
Sleep 3s
