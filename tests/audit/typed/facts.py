"""The forms of the typed claims, one a line, in the notation of `claims.py`.

Most are true. Those under "Traps" are false, often only at a zero, a tie or one size.
"""

PRODUCTS = """
(M1*M2).T == M2.T*M1.T
tr(M1*M2*M3) == tr(M3*M1*M2)
V1.T*M1*V2 == tr(M1*V2*V1.T)
V1.T*M1*V2*V3 == V3*V2.T*M1.T*V1
diag(V1)*V2 == V1%V2
diag(V1)*M1*diag(V2) == M1%(V1*V2.T)
V1.T*(M1%M2)*V2 == tr(diag(V1)*M1*diag(V2)*M2.T)
diag(M1*M2.T) == (M1%M2)*ones(K)
ones(K).T*diag(M1) == tr(M1*eye(K))
(eye(K)-ones(K)*ones(K).T/K)*ones(K) == 0
tr(ones(N)*ones(N).T+eye(N)) == 2*N
norm(V1-V2)**2 == norm(V1)**2-2*inner(V1, V2)+V2.T*V2
frobenius(NK1)**2 == tr(NK1.T*NK1)
inner(NK1, X*W) == tr(W.T*X.T*NK1)
(M1+M2)**2 == M1**2+M1*M2+M2*M1+M2**2
(V1+R1).T*V2 == V1.T*V2+R1*ones(K).T*V2
(M1+R1)*V1 == M1*V1+R1*ones(K)*ones(K).T*V1
norm1(a*V1) == a*Sum(k, abs(V1[k]))
softmax(NK1)*ones(K) == ones(N)
softmax(NK1+beta*ones(K).T) == softmax(NK1)
softmax(M1+V1*ones(K).T) == softmax(M1)
log(softmax(V1)) == V1-logsumexp(V1)*ones(K)
# Traps
M1*M2 == M2*M1
softmax(M1.T) == softmax(M1).T
M1**2 == M1%M1
ones(K)*ones(K).T*V1 == V1
"""
ENTRIES = """
(M1*M2)[j, k] == Sum(l, M1[j, l]*M2[l, k])
(M1*M2*M3)[j, j] == M1[j].T*M2*M3.T[j]
(M1*V1)[j] == inner(M1[j], V1)
(X*W)[i] == W.T*X[i]
X.T*NK1 == Sum(i, X[i]*NK1[i].T)
X.T*diag(beta)*X == Sum(i, beta[i]*X[i]*X[i].T)
softmax(NK1)[i, k] == exp(NK1[i, k])/Sum(l, exp(NK1[i, l]))
softmax(M1)[j] == softmax(M1[j])
(diag(V1)-V1*V1.T)[j, k] == V1[j]*(delta(j, k)-V1[k])
Sum(k, (M1*V1)[k]*V2[k]) == V2.T*M1*V1
Sum(k, Sum(j, M1[j, k]*M2[j, k])) == tr(M1.T*M2)
Sum(i, phi[i]*phi[i].T)*w == Sum(i, (w.T*phi[i])*phi[i])
Sum(i, norm(phi[i]-mu)**2) == tr(Sum(i, (phi[i]-mu)*(phi[i]-mu).T))
phi[i].T*phi[m] == Sum(r, phi[i, r]*phi[m, r])
(Y%Y)[i, k] == Y[i, k]
Y.T*Y == diag(Y.T*ones(N))
Y[i].T*log(softmax(Z[i])) == Y[i].T*Z[i]-logsumexp(Z[i])
# Traps
(M1*M2)[j, k] == M1[j, k]*M2[j, k]
Y*Y.T == eye(N)
"""
INVERSES = """
M1.I*M1*V1 == V1
(A*B).I == B.I*A.I
A.T.I*V1 == A.I.T*V1
V1.T*S.I*V2 == V2.T*S.I*V1
V1.T*Sigma.I*V2 == V2.T*Sigma.I*V1
A.I-B.I == A.I*(B-A)*B.I
(X.T*X+a*eye(D)).I*X.T*(X*X.T+a*eye(N)) == X.T
H = W*W.T+a*eye(D); H.I*H*mu == mu
H = (A+eye(K)).I; H*A == eye(K)-H
H = A*A.T; V1.T*H.I*V2 == V2.T*H.I*V1
Lambda*diag(V1) == diag(V1)*Lambda
(S*M1).T == M1.T*S
(G+S).T == S+G
norm(Q*V1)**2 == norm(V1)**2
tr(A.I*M1*A) == tr(M1)
det(A*B) == det(B.T)*det(A)
log(det(a*Sigma)) == K*log(a)+log(det(Sigma))
Sum(i, (A+beta[i]*B).I*(A+beta[i]*B)) == N*eye(K)
(A+beta[i]*eye(K)).I*(A+beta[i]*eye(K)) == eye(K)
# Traps
(A+B).I == A.I+B.I
(A*B).I*B*A == eye(K)
(S*Sigma).I.T == (S*Sigma).I
(S+A).I.T == (S+A).I
(A+beta[i]*eye(K)).I*(A+beta[m]*eye(K)) == eye(K)
(A%B).I*(A*B) == eye(K)
S.I[j, k]*S[j, k] == delta(j, k)
det(A+B) == det(A)+det(B)
det(M1) == det(M1%eye(K))
"""
INVERSE_SLOPES = """
grad(V1.T*C.I*V2, C) == -C.I.T*V1*V2.T*C.I.T
grad(log(det(C)**2), C) == 2*C.I.T
grad(tr(C.I*C*M1), C) == 0
diff((A+x*B).I, x) == -(A+x*B).I*B*(A+x*B).I
grad(z.T*Sigma.I*z, z) == 2*Sigma.I*z
grad(z.T*A.I*A*V1, z) == V1
grad(tr(S*M1), S) == M1.T
H = A+x*B; diff(H.I*H, x) == 0
# Traps
grad(tr(MC1.I*M1), C) == 0
grad(tr(C.I*C), C) == C.I.T
grad(V1.T*C.I*C*V2, C) == C.I.T*V1*V2.T
grad(V1.T*S.I*V2, S) == grad(V2.T*S.I*V1, S)
grad(V1.T*Sigma*V2, Sigma) == grad(V2.T*Sigma*V1, Sigma)
grad(tr(Q.T*Q), Q) == 0
grad(det(MC1), C) == 0
diff(C.I[j, k], C[j, k]) == 0
diff(det(A+x*B), x) == 0
diff(x*(A+x*B).I, x) == (A+x*B).I
H = A+x*B; diff(H.I*u, x) == 0
H = A+x*B; F = H.I; diff(F*H, x) == F*B
H = C.T*C; F = H.I*u; J = v.T*F; grad(J, C) == 0
H = C+B; grad(tr(H.I*H), H) == H.I.T
f = lambda C: tr(C.I); grad(f(C), C) == 0
f = lambda x: tr((A+x*B).I); f(s) == f(theta)
grad(z.T*(A+diag(z)).I*u, z) == (A+diag(z)).I*u
"""
SLOPES = """
grad(z.T*M1*z, z) == (M1+M1.T)*z
hess(z.T*M1*z, z) == M1+M1.T
diff(M1*VZ1, z) == M1*diff(VZ1, z)
grad(M1*z, z) == M1.T
grad(VZ1.T*VZ2, z) == diff(VZ1, z).T*VZ2+diff(VZ2, z).T*VZ1
diff(softmax(z), z) == diag(softmax(z))-softmax(z)*softmax(z).T
grad(logsumexp(M1*z), z) == M1.T*softmax(M1*z)
grad(tr(M1*C*M2), C) == M1.T*M2.T
grad(tr(C*M1*C.T*M2), C) == M2.T*C*M1.T+M2*C*M1
grad(V1.T*C*V2, C) == V1*V2.T
grad(frobenius(X*W-Z)**2, W) == 2*X.T*(X*W-Z)
hess(norm(X*w-beta)**2, w) == 2*X.T*X
diff((M1*z)[j], z[k]) == M1[j, k]
F = M1*z; J = V1.T*tanh(F); grad(J, z) == M1.T*grad(J, F)
F = C*u; H = g(F); J = v.T*H; grad(J, C) == (v%dg(F))*u.T
F = sigma(X*w); diff(F, w) == diag(F%(1-F))*X
F = X*W; H = softmax(F); J = -inner(Y, log(H)); grad(J, W) == X.T*(H-Y)
grad(Sum(i, g(w.T*phi[i])), w) == Sum(i, dg(w.T*phi[i])*phi[i])
diff(g(A*z), z) == diag(dg(A*z))*A
# Traps
diff(VZ1, z) == grad(VZ1, z)
grad(ones(K).T*p, p) == 0
F = A*z; grad(F.T*u, z) == grad(F.T*u, F)
"""
CALLS = """
f = lambda z: z.T*A*z; f(V1+V2)+f(V1-V2) == 2*f(V1)+2*f(V2)
f = lambda z: z.T*A*z; grad(f(B*z), z) == B.T*(A+A.T)*B*z
f = lambda z: Sum(k, z[k]**2); f(V1[k]*V2) == V1[k]**2*norm(V2)**2
f = lambda z: Sum(k, z[k]*u[k]); Sum(k, f(A[k])) == ones(K).T*A*u
f = lambda z: Sum(k, z[k]*u[k]); f(f(v)*c) == (u.T*v)*(u.T*c)
f = lambda z: Sum(k, z[k]); F = lambda v: Sum(k, f(v[k]*c)*u[k]); F(F(h)*u) == F(h)*F(u)
f = lambda z: M1*z; f(f(V1)) == M1*M1*V1
f = lambda z: z%u; f(u+z) == u%u+f(z)
f = lambda z, v: z.T*A*v; f(v, z) == z.T*A.T*v
f = lambda C: tr(C*A*C); f(C.T) == tr(C*A.T*C)
f = lambda C: Sum(j, C[j, j]*u[j]); f(A*B) == u.T*diag(A*B)
f = lambda x: A+x*B; f(s)*f(theta)-f(theta)*f(s) == (theta-s)*(A*B-B*A)
f = lambda w: sigma(mu.T*w); Sum(i, f(phi[i])+f(-phi[i])) == N
F = A*u; f = lambda z: F.T*z; f(u) == u.T*A*u
F = M1*z; L = depends(F); grad(L, z) == M1.T*grad(L, F)
F = X*W; L = depends(F); grad(L, W) == X.T*grad(L, F)
F = C*u+v; L = depends(F); grad(L, C) == grad(L, F)*u.T
F = A*z; L = depends(F); hess(L, z) == A.T*hess(L, F)*A
# Traps
L = depends(z); hess(L, z) == diag(diag(hess(L, z)))
F = A*z; L = depends(F); hess(L, F)[j, k]**2 == hess(L, F)[j, j]*hess(L, F)[k, k]
f = lambda z: Sum(k, z[k]*u[k]); f(v[k]*c) == Sum(k, v[k]*c[k]*u[k])
f = lambda z: Sum(k, z[k]); F = lambda v: Sum(k, f(v[k]*c)); F(F(h)*u) == K*F(h)*u.T*c
g(A*u) == A*g(u)
g(u).T*v == g(u.T*v)
"""
EQUATIONS = """
above(a*x+R1 == b); root(x=(b-R1)/a); x == (b-R1)/a
above(x*x == s*x); root(x=0); root(x=s); x == 0 or x == s
above(s*x == s*theta); root(x=theta); root(s=0); given(s != 0); x == theta
above(x**2 == a); root(x=sqrt(a)); root(x=-sqrt(a)); abs(x) == sqrt(a)
above(b**2 == a); root(b=sqrt(a)); b == sqrt(a)
above(exp(x+s) == a); root(x=log(a)-s); x == log(a)-s
above(sigma(x) == t); root(x=log(t/(1-t))); x == log(t)-log(1-t)
above(s/x == theta); root(s=theta*x); s == theta*x
above(diff(Sum(i, (beta[i]-x)**2), x) == 0); root(x=Sum(i, beta[i])/N); N*x == Sum(i, beta[i])
above(c[k]*z[k] == s*u[k]); root(z=s*u/c); z[k] == s*u[k]/c[k]
above(z[k] == s*p[k]); root(z=s*p); Sum(k, z[k]) == s
above(grad(norm(z-V1)**2+a*z.T*z, z) == 0); root(z=V1/(1+a)); (1+a)*z == V1
above(A*z == u); root(z=A.I*u); B*A*z == B*u
above(Sigma*z == u); root(z=Sigma.I*u); z == Sigma.I*u
above(C*A == B); root(C=B*A.I); A.T*C.T == B.T
above(X.T*(X*w-beta) == 0); root(w=(X.T*X).I*X.T*beta); X.T*X*w == X.T*beta
# Traps
above(x*x == R1*x); root(x=0); root(x=R1); x == R1
above(x**2 == s**2); root(x=s); root(x=-s); x == s
above(x**3 == x); root(x=0); root(x=1); root(x=-1); x**2 == 1
above(abs(x) == a); root(x=a); root(x=-a); x == a
above(relu(x) == relu(s)); root(x=s); root(x=-a, s=-b); x == s
above(h[k]*z[k] == h[k]*u[k]); root(z=u+exp(-1000*h)); z[k] == u[k]
above(u[k]*z[k] == 0); root(u=relu(v), z=relu(-v)); u[j]*z[k] == 0
above(z[k]**2 == u[k]**2); root(z=abs(u)); z[j]*z[k] == u[j]*u[k]
above(Sum(k, z[k]) == Sum(k, u[k])); root(z=u+v-Sum(k, v[k])/K); z[k] == u[k]
above(c.T*z == 0); root(z=u-c*(c.T*u)/(c.T*c)); z == 0
above(A*z == A*u); root(z=u); root(A=0*A); z == u
above(Lambda*z == Lambda*u); root(z=u+exp(-1000*diag(Lambda)**2)); z == u
above(C*A == B); root(C=B*A.I); A*C == B
above(softmax(z) == softmax(u)); root(z=u+s); z == u
above(x**2 == s); root(s=x**2); diff(x**2, x) == diff(s, x)
above(x+g(x) == s); root(s=x+g(x)); 1+dg(x) == 0
above(s*x == 0); root(s=0); root(x=0); s+x == s-x
"""
INEQUALITIES = """
Sum(k, p[k]*log(DIST1[k]/p[k])) <= 0
Sum(k, p[k]*log(POS1[k])) <= log(Sum(k, p[k]*POS1[k]))
exp(Sum(k, omega[k]*V1[k])) <= Sum(k, omega[k]*exp(V1[k]))
-Sum(k, p[k]*log(p[k])) <= log(K)
Sum(k, p[k]*u[k])**2 <= Sum(k, p[k]*u[k]**2)
inner(u, v)**2 <= norm(u)**2*norm(v)**2
sigma(R1)*(1-sigma(R1)) <= 1/4
log(a) <= a-1
exp(R1) >= 1+R1
a*(s*s+x*x) >= 2*a*s*x
(t*s+(1-t)*x)**2 <= t*s**2+(1-t)*x**2
a+1/a >= 2
sqrt(a*b) <= (a+b)/2
abs(s+x) <= abs(s)+abs(x)
given(s <= x); a*s <= a*x
given(s < x); exp(s) < exp(x)
given(a < b); 1/a > 1/b
V1.T*A.T*A*V1 >= 0
u.T*G*u >= 0
c[j] <= Sum(k, c[k])
Sum(k, h[k]*c[k]) >= 0
softmax(V1)[j] <= 1
log(1+exp(s)) > relu(s)
# Traps
softmax(V1)[j] < 1
Sum(k, h[k]*c[k]) > 0
u.T*Sigma*u > 0
u.T*S*u >= 0
G[j, k] >= 0
Sum(k, c[k]*log(q[k])) <= log(Sum(k, c[k]*q[k]))
exp(Sum(k, c[k]*u[k])) <= Sum(k, c[k]*exp(u[k]))
Sum(k, p[k]*log(c[k]/p[k])) <= 0
u[j]**2 < Sum(k, u[k]**2)+h[j]
given(s <= x); theta*s <= theta*x
given(s < x); h[k]*s < h[k]*x
given(s < x); s**2 < x**2
given(s < x); 1/s > 1/x
s+1/s >= 2
sqrt(s**2) <= s
log(s**2) <= 2*(s-1)
(log(s) if s > 0 else 0) <= s-1
(log(s) if s > 1 else s) >= 0
"""
MAXIMA = """
Max(k, V1[k]) >= V1[j]
Max(k, u[k]) <= logsumexp(u)
log(Sum(k, exp(V1[k]))) <= Max(k, V1[k])+log(K)
Max(k, V1[k]+R1) == R1+Max(k, V1[k])
Min(k, V1[k]) == -Max(k, -V1[k])
Max(k, a*u[k]) == a*Max(k, u[k])
Max(k, u[k]+v[k]) <= Max(k, u[k])+Max(k, v[k])
Sum(k, omega[k]*u[k]) <= Max(k, u[k])
Max(j, Min(k, A[j, k])) <= Min(k, Max(j, A[j, k]))
Max(k, Z[i, k]) >= Z[i, j]
Sum(i, Max(k, Z[i, k])) >= Max(k, Sum(i, Z[i, k]))
# Traps
Max(k, u[k]) < logsumexp(u)
Max(k, s*u[k]) == s*Max(k, u[k])
Max(k, u[k]+v[k]) >= Max(k, u[k])+Max(k, v[k])
Max(k, A[j, k]) >= A[l, j]
Max(k, Z[i, k]) >= Z[m, j]
Max(k, u[k])**2 >= u[j]**2
Sum(j, Max(k, A[j, k])) <= Max(k, Sum(j, A[j, k]))
"""
CHANCE = """
E(R1*y+R2) == R1*t+R2
Var(R1*y+s) == R1**2*t*(1-t)
E(g(y)) == t*g(1)+(1-t)*g(0)
E((y-s)**2) == Var(y)+(E(y)-s)**2
P(y == 1) == E(y**3)
diff(E(s*y), t) == s
independent(); E(y*xi) == t*rho
independent(); Var(y-xi) == Var(y)+Var(xi)
independent(); Cov(y+xi, y) == t*(1-t)
E(y+xi) == t+rho
F = 2*y-1; E(F*y) == t
E(Sum(i, beta[i]*zeta[i])) == Sum(i, beta[i]*nu[i])
independent(); Var(Sum(i, beta[i]*zeta[i])) == Sum(i, beta[i]**2*nu[i]*(1-nu[i]))
independent(); Cov(zeta[i], zeta[m]) == delta(i, m)*nu[i]*(1-nu[i])
independent(); given(i != m); E(zeta[i]*zeta[m]) == nu[i]*nu[m]
Var(eta) == diag(p)-p*p.T
E(eta.T*M1*eta) == p.T*diag(M1)
Cov(M1*eta, eta) == M1*Var(eta)
Cov(eta[j], eta[k]) == p[j]*(delta(j, k)-p[k])
E(u[o]) == Sum(k, p[k]*u[k])
E(Sum(k, A[o, k]*u[k])) == p.T*A*u
P(o == j) == p[j]
Var(u[o]) >= 0
# Traps
F = 1-y; E(F*y) == E(F)*E(y)
E(y*xi) == t*rho
E(y) == y
E(exp(y)) == exp(E(y))
Var(y+y) == 2*Var(y)
independent(); E(zeta[i]*zeta[m]) == nu[i]*nu[m]
E(eta[j]*eta[k]) == p[j]*p[k]
E(A[o, o]) == p.T*A*p
E((A+y*B).I) == (A+t*B).I
E((A+y*B).I)*(A+y*B) == eye(K)
E((A+y*B).I*A) == E((A+y*B).I*(A+t*B))-t*E((A+y*B).I)*A
"""
CASES = """
relu(R1)-relu(-R1) == R1
relu(V1) == (V1+abs(V1))/2
relu(a*s) == a*(s if s > 0 else 0)
max(s, x) == (s if s >= x else x)
(s > x)+(s <= x) == 1
(s >= 0)*(s <= 0)*x*s == 0
diff(relu(x)**2, x) == 2*relu(x)
grad(ones(K).T*relu(z), z)[j] == (z[j] > 0)
(1-p[j] if j == k else -p[j]) == delta(j, k)-p[j]
given(j != k); diff(softmax(z)[j], z[k]) == -softmax(z)[j]*softmax(z)[k]
given(j != k); (diag(V1)+M1)[j, k] == M1[j, k]
given(j != k); Sum(l, delta(l, k)*u[l])+delta(j, k) == u[k]
log(1+exp(-tau*s)) == (log(1+exp(-s)) if tau == 1 else log(1+exp(s)))
(tau*s-1)**2 == (s-tau)**2
binom(K+1, k) == binom(K, k)+binom(K, k-1)
k*binom(K, k) == K*binom(K-1, k-1)
binom(K, k) == binom(K, K-k)
# Traps
(s > 0)+(s < 0) == 1
(s > 0) == (s >= 0)
(1 if s*x > 0 else 0) == (s > 0)*(x > 0)+(s <= 0)*(x <= 0)
diff(relu(x), x)*(s > 0) == (x > 0)*(s >= 0)
given(j != k); Sum(j, delta(j, k)*u[j]) == u[j]*delta(j, k)
given(j != k); given(k != l); delta(j, l) == 0
given(s != 0); (s*x == 0) == 0
relu(s+x) == relu(s)+relu(x)
binom(K+1, k) == binom(K, k)+1
"""
MAPS = """
chi(u).T*chi(v) == chi(v).T*chi(u)
norm(chi(u)-chi(v))**2 == chi(u).T*chi(u)-2*chi(u).T*chi(v)+chi(v).T*chi(v)
(V1.T*chi(u))**2 == V1.T*chi(u)*chi(u).T*V1
grad(z.T*M1*chi(u), z) == M1*chi(u)
chi(u).T*M1*chi(v) == tr(M1*chi(v)*chi(u).T)
Sum(i, beta[i]*chi(Z[i]).T*chi(u)) == chi(u).T*Sum(i, beta[i]*chi(Z[i]))
chi(u).T*chi(u) >= 0
# Traps
chi(u).T*v == chi(v).T*u
chi(Z[i]).T*u == chi(Z[m]).T*u
chi(A[j]).T*u == chi(A.T[j]).T*u
grad(z.T*chi(z), z) == chi(z)
chi(u)*chi(v).T == chi(v)*chi(u).T
"""

FAMILIES = {
    name.lower(): [line for line in table.strip().splitlines() if not line.startswith("#")]
    for name, table in list(globals().items())
    if name.isupper()
}
