#!lua
-- With the line above, which needs Redis 7, a server that is out of memory or read-only refuses the
-- script before it starts. OnceScript lists the parts that follow.
