.global i32 counter_with_a_long_name = 41
    print "spinning\n"
again:
    add r1, r1, 1
    branch again
