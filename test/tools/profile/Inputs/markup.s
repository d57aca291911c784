; </script><img src=x onerror="document.title='run'"><!-- &amp; /*SCRIPTS*/
.global i32 "<b>global</b>"[32]
.kernel "<i>kernel</i>"
    load r0, ["<b>global</b>" + laneIdx*4]
    add r0, r0, 1       ; <u>comment</u>
.launch "<i>kernel</i>"<<<1, 32>>>()
