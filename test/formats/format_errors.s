; RUN: exits 1 simt run %s 2>&1 | FileCheck %s --implicit-check-not=error:

print "%n", r1
; CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}unknown conversion
print "100%"
; CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}the format ends inside a conversion
print "%ls", r2
; CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}'l' does not go with
print "%4097d", r1
; CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}may be at most 4096
print "%.99999999999999999999f", r1
; CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}may be at most 4096
