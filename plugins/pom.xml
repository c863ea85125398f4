<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>heddle</groupId>
  <artifactId>heddle-plugins</artifactId>
  <version>0.1.0</version>
  <packaging>pom</packaging>
  <description>The plugins of the Heddle model checker for Maven and Gradle</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
    </license>
    <license>
      <name>MIT</name>
    </license>
  </licenses>

  <modules>
    <module>../java</module>
    <module>maven</module>
    <module>gradle</module>
    <module>gradle-marker</module>
  </modules>

  <properties>
    <maven.compiler.release>8</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <!-- The plugins describe a module with the same code as `heddle test`. -->
    <build-tools>${project.basedir}/../../project/build-tools</build-tools>
  </properties>

  <dependencies>
    <dependency>
      <groupId>heddle</groupId>
      <artifactId>heddle</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <version>3.13.0</version>
          <configuration>
            <compilerArgs>
              <arg>-Xlint:all,-options</arg>
              <arg>-Werror</arg>
            </compilerArgs>
            <proc>none</proc>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <version>3.4.2</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
