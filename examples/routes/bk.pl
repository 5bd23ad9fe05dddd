% A random map of one-way roads.
road(t1,t5). road(t3,t7). road(t4,t9). road(t5,t8). road(t6,t11). road(t7,t8). road(t8,t12).
road(t8,t13). road(t9,t11). road(t10,t15). road(t11,t12). road(t11,t17). road(t12,t18).
road(t13,t15). road(t13,t16). road(t14,t16). road(t15,t17). road(t15,t20). road(t17,t18).
road(t18,t19).

open_town(t1). open_town(t2). open_town(t4). open_town(t5). open_town(t7). open_town(t8).
open_town(t9). open_town(t11). open_town(t12). open_town(t14). open_town(t16). open_town(t17).
open_town(t18). open_town(t20).

port(t2). port(t3). port(t16). port(t17). port(t19). port(t20).
